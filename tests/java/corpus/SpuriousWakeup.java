// violates: assertion; with --spurious-wakeups
/** The only notification comes after the flag is set, but a wait may end without one. */
public class SpuriousWakeup {
    static final Object LOCK = new Object();
    static boolean isReady;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            synchronized (LOCK) {
                isReady = true;
                LOCK.notify();
            }
        }).start();
        synchronized (LOCK) {
            if (!isReady) {
                LOCK.wait();
            }
            assert isReady;
        }
    }
}
