// violates: nothing
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;

/** It does for one that waits on a condition, as a queue does. */
public class WaitingWorkerFixed {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        BlockingQueue<Integer> done = new LinkedBlockingQueue<>();
        pool.submit(() -> {
            pool.execute(() -> done.add(1));
            return done.take();
        }).get();
    }
}
