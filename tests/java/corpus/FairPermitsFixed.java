// violates: nothing
import java.util.concurrent.Semaphore;

/** tryAcquire goes past the queue. */
public class FairPermitsFixed {
    public static void main(String[] args) throws InterruptedException {
        Semaphore permits = new Semaphore(1, true);
        new Thread(() -> permits.acquireUninterruptibly(2)).start();
        assert permits.tryAcquire();
        permits.release(2);
    }
}
