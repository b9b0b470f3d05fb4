// holds: a time-out of 5s or more
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** What is left of a long time-out does not become a short one. */
public class Remainder {
    public static void main(String[] args) throws Exception {
        Semaphore permits = new Semaphore(0);
        BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        new Thread(() -> {
            permits.acquireUninterruptibly();
            try {
                Thread.sleep(10);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            queue.add("taken back");
            queue.clear();
            queue.add("left");
        }).start();
        permits.release();
        assert queue.poll(5, TimeUnit.SECONDS) != null;
    }
}
