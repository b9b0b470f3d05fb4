// violates: nothing
/** There are permits enough for whichever is first. */
import java.util.concurrent.Semaphore;

public class HeadOfLineFixed {
    public static void main(String[] args) throws InterruptedException {
        Semaphore permits = new Semaphore(0);
        Thread modest = new Thread(() -> {
            permits.acquireUninterruptibly();
            permits.release(2);
        });
        new Thread(() -> {
            permits.acquireUninterruptibly(2);
            permits.release(2);
        }).start();
        modest.start();
        permits.release(2);
        modest.join();
    }
}
