// violates: nothing
/** Each takes both at once. */
import java.util.concurrent.Semaphore;

public class PermitsOneByOneFixed {
    public static void main(String[] args) {
        Semaphore permits = new Semaphore(2);
        Runnable work = () -> {
            permits.acquireUninterruptibly(2);
            permits.release(2);
        };
        new Thread(work).start();
        work.run();
    }
}
