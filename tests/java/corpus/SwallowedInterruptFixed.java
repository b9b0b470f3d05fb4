// violates: nothing
/** The handler sets the flag again. */
import java.util.concurrent.CountDownLatch;

public class SwallowedInterruptFixed {
    static void work() {
        try {
            Thread.sleep(10);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            // Time to stop.
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(SwallowedInterruptFixed::work);
        worker.start();
        worker.interrupt();
        worker.join();
    }
}
