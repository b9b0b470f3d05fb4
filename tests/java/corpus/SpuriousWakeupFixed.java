// violates: nothing; with --spurious-wakeups
/** The wait is in a loop. */
public class SpuriousWakeupFixed {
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
            while (!isReady) {
                LOCK.wait();
            }
            assert isReady;
        }
    }
}
