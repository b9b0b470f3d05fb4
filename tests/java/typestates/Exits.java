// --check exits
public class Exits {
    static class Door {
        void shut() {}
    }

    static void giveUp() {
        System.exit(1);
    }

    public static void main(String[] args) {
        Door safe = new Door();
        safe.shut();
        Door left = new Door(); // violation
        try {
            if (basl.Verify.choose()) {
                giveUp();
            }
        } finally {
            left.shut();
        }
    }
}
