// --check shared
public class Shared {
    static class Door {
        void pass() {}

        void shut() {}
    }

    public static void main(String[] args) throws InterruptedException {
        Door early = new Door();
        Door late = new Door();
        Thread walker = new Thread(() -> {
            early.pass(); // violation
            late.pass();
        });
        walker.start();
        early.shut();
        walker.join();
        late.shut();
    }
}
