// violates: nothing
/** The pool has a thread for each. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class PoolStarvationFixed {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<Integer> outer = pool.submit(() -> pool.submit(() -> 42).get());
        assert outer.get() == 42;
        pool.shutdown();
    }
}
