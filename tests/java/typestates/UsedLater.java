// --check used_later
public class UsedLater {
    static class Door {
        Runnable retry;

        void pass() {}

        void shut() {
            retry = () -> pass(); // violation
        }
    }

    public static void main(String[] args) {
        Door door = new Door();
        door.shut();
        door.retry.run();
    }
}
