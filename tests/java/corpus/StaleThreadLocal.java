// violates: assertion
/** A task leaves a thread-local behind, and the next task on that thread finds it. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class StaleThreadLocal {
    static final ThreadLocal<String> USER = new ThreadLocal<>();

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> {
            USER.set("root");
        });
        Future<String> next = pool.submit(USER::get);
        pool.shutdown();
        assert next.get() == null;
    }
}
