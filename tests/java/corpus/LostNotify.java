// violates: deadlock
/** The flag is tested outside the monitor, so the notification can come before the wait. */
public class LostNotify {
    static final Object LOCK = new Object();
    static volatile boolean isReady;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            synchronized (LOCK) {
                isReady = true;
                LOCK.notify();
            }
        }).start();
        while (!isReady) {
            synchronized (LOCK) {
                LOCK.wait();
            }
        }
    }
}
