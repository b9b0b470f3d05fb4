// violates: deadlock
import java.util.concurrent.Semaphore;

/** A fair semaphore keeps a free permit from a thread that is behind one that wants two. */
public class FairPermits {
    public static void main(String[] args) throws InterruptedException {
        Semaphore permits = new Semaphore(1, true);
        new Thread(() -> permits.acquireUninterruptibly(2)).start();
        permits.acquire();
        permits.release(2);
    }
}
