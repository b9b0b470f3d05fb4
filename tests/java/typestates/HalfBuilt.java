// --check half_built
public class HalfBuilt {
    static class Door {
        Door(boolean opens) {
            if (opens) {
                open();
            }
            throw new IllegalStateException();
        }

        void open() {}

        void shut() {}
    }

    public static void main(String[] args) {
        try {
            new Door(false);
        } catch (IllegalStateException first) {
            try {
                new Door(true); // violation
            } catch (IllegalStateException second) {
                return;
            }
        }
    }
}
