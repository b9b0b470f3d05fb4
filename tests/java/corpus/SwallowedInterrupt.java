// violates: deadlock
/** A sleep clears the interrupt that was meant to end the later wait too. */
import java.util.concurrent.CountDownLatch;

public class SwallowedInterrupt {
    static void work() {
        try {
            Thread.sleep(10);
        } catch (InterruptedException e) {
            // Carry on.
        }
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            // Time to stop.
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(SwallowedInterrupt::work);
        worker.start();
        worker.interrupt();
        worker.join();
    }
}
