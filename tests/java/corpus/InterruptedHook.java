// violates: assertion
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The interrupt that cancels a task is still pending in the pool's afterExecute. */
public class InterruptedHook {
    public static void main(String[] args) {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        ExecutorService pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue) {
            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {
                assert !Thread.currentThread().isInterrupted();
            }
        };
        pool.submit(() -> { }).cancel(true);
        pool.shutdown();
    }
}
