// violates: deadlock
/** A pool that is never shut down keeps the program alive. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class PoolLeftRunning {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        assert pool.submit(() -> 42).get() == 42;
    }
}
