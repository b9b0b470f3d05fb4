// violates: nothing
/** What a submitted task throws stays in its future. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class FailingTaskFixed {
    public static void main(String[] args) {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Runnable task = () -> {
            throw new IllegalStateException();
        };
        pool.submit(task);
        pool.shutdown();
    }
}
