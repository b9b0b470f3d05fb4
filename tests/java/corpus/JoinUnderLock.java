// violates: deadlock
/** A thread is joined under a monitor that it needs in order to finish. */
public class JoinUnderLock {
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
            worker.join();
        }
    }
}
