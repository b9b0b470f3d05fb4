// violates: deadlock
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;

/** A fork-join pool starts no spare thread for a worker that waits for a latch. */
public class WaitingWorker {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        CountDownLatch done = new CountDownLatch(1);
        pool.submit(() -> {
            pool.execute(done::countDown);
            done.await();
            return 1;
        }).get();
    }
}
