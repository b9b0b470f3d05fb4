// --check overflowed
public class Overflowed {
    static class Door {
        void shut() {}
    }

    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    public static void main(String[] args) {
        Door door = new Door();
        door.shut();
        try {
            descend(0); // possible
        } catch (StackOverflowError e) {
            door.shut();
        }
    }
}
