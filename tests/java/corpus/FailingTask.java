// violates: exception
/** What a task given to execute throws ends its worker. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class FailingTask {
    public static void main(String[] args) {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Runnable task = () -> {
            throw new IllegalStateException();
        };
        pool.execute(task);
        pool.shutdown();
    }
}
