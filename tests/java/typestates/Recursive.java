// --check recursive
public class Recursive {
    static class Door {
        void open() {}

        void shut() {}
    }

    static Door deep(Door door, int depth) {
        return depth == 0 ? door : deep(door, depth - 1);
    }

    static Door same(Door door) {
        return door;
    }

    public static void main(String[] args) {
        Door front = new Door();
        Door back = new Door();
        deep(front, 2).open();
        deep(back, 1).open();
        same(front).shut();
        same(back).shut();
        if (basl.Verify.choose()) {
            deep(back, 2).shut(); // violation
        }
    }
}
