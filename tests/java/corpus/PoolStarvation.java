// violates: deadlock
/** A task waits for another that is queued behind it, for the only thread. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class PoolStarvation {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Future<Integer> outer = pool.submit(() -> pool.submit(() -> 42).get());
        assert outer.get() == 42;
        pool.shutdown();
    }
}
