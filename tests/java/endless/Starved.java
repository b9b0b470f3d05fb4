/** Goes on for ever: the lock may be taken whenever the main thread tries it. */
public final class Starved {
    static final Object LOCK = new Object();
    static volatile boolean isStopped;

    private Starved() {}

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            while (!isStopped) {
                synchronized (LOCK) {
                    Thread.onSpinWait();
                }
            }
        }).start();
        synchronized (LOCK) {
            isStopped = true;
        }
    }
}
