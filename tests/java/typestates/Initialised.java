// --check initialised
public class Initialised {
    static class Door {
        void pass() {}

        void shut() {}
    }

    static class Porter {
        static int rounds;

        static {
            door.shut();
        }
    }

    static Door door;

    public static void main(String[] args) {
        door = new Door();
        door.pass();
        Porter.rounds++;
        door.pass(); // violation
    }
}
