// violated: times out after 2s
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** All the tasks share one time-out. */
public class SharedLimit {
    static void doze(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Callable<Object> task = Executors.callable(() -> doze(4000));
        Future<?> last = pool.invokeAll(List.of(task, task), 6, TimeUnit.SECONDS).get(1);
        pool.shutdown();
        assert !last.isCancelled();
    }
}
