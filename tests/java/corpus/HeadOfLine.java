// violates: deadlock
/** A thread that needs one permit is stuck behind one that needs two, though one is free. */
import java.util.concurrent.Semaphore;

public class HeadOfLine {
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
        permits.release(1);
        modest.join();
    }
}
