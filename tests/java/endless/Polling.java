/** Ends: the thread that sets the flag gets a turn. */
public final class Polling {
    static volatile boolean isReady;

    private Polling() {}

    public static void main(String[] args) throws Exception {
        new Thread(() -> isReady = true).start();
        while (!isReady) {
            Thread.sleep(1);
        }
    }
}
