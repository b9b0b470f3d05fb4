/** Two doors share their helpers, and one of them is walked through after it is shut. */
public class Doors {
    static class Door {
        void open() {}

        void pass() {}

        void shut() {}
    }

    static Door inspected(Door door) {
        return door;
    }

    public static void main(String[] args) {
        Door front = new Door();
        Door back = new Door();
        front.open();
        back.open();
        inspected(back).shut();
        inspected(front).pass();
        if (new java.util.Random().nextBoolean()) {
            back.pass();
        }
    }
}
