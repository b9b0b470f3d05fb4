// violates: nothing
/** The monitor is let go before the join. */
public class JoinUnderLockFixed {
    static final Object LOCK = new Object();
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            synchronized (LOCK) {
                count++;
            }
        });
        worker.start();
        synchronized (LOCK) {
            count++;
        }
        worker.join();
    }
}
