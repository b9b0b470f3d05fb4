// violates: nothing
/** Each task removes its value. */
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class StaleThreadLocalFixed {
    static final ThreadLocal<String> USER = new ThreadLocal<>();

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> {
            USER.set("root");
            USER.remove();
        });
        Future<String> next = pool.submit(USER::get);
        pool.shutdown();
        assert next.get() == null;
    }
}
