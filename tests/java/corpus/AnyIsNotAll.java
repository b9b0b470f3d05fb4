// violates: assertion
/** When invokeAny returns, the other task may not have run. */
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

public class AnyIsNotAll {
    public static void main(String[] args) throws Exception {
        AtomicInteger runs = new AtomicInteger();
        Callable<Integer> task = runs::incrementAndGet;
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.invokeAny(List.of(task, task));
        pool.shutdown();
        assert runs.get() == 2;
    }
}
