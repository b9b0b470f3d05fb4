// violates: nothing
/** The flag is tested under the monitor. */
public class LostNotifyFixed {
    static final Object LOCK = new Object();
    static volatile boolean isReady;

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
        }
    }
}
