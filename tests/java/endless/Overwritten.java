/** Goes on for ever: the flag can be cleared again before the spinning thread has seen it. */
public final class Overwritten {
    static volatile boolean isReady;

    private Overwritten() {}

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            isReady = true;
            isReady = false;
        }).start();
        while (!isReady) {
            Thread.sleep(1);
        }
    }
}
