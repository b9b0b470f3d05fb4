// violates: deadlock
/** Two threads each need both permits, and take them one at a time. */
import java.util.concurrent.Semaphore;

public class PermitsOneByOne {
    public static void main(String[] args) {
        Semaphore permits = new Semaphore(2);
        Runnable work = () -> {
            permits.acquireUninterruptibly();
            permits.acquireUninterruptibly();
            permits.release(2);
        };
        new Thread(work).start();
        work.run();
    }
}
