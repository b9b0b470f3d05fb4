// violates: nothing
/** The caller runs what the pool has no room for. */
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class SaturatedPoolFixed {
    public static void main(String[] args) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1));
        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
        try {
            for (int i = 0; i < 3; i++) {
                pool.execute(() -> { });
            }
        } finally {
            pool.shutdown();
        }
    }
}
