// violates: nothing
/** The pool is shut down. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class PoolLeftRunningFixed {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        assert pool.submit(() -> 42).get() == 42;
        pool.shutdown();
    }
}
