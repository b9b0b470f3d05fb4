// violates: assertion race
/** Shutting a pool down does not wait for its tasks. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class ShutdownIsNoJoin {
    static int result;

    public static void main(String[] args) {
        ExecutorService pool = Executors.newCachedThreadPool();
        pool.execute(() -> result = 42);
        pool.shutdown();
        assert result == 42;
    }
}
