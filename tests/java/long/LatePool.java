import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** After many ordinary tasks, the last two both fill a cache that is to be filled once. */
public final class LatePool {
    static final AtomicInteger DONE = new AtomicInteger();
    static final AtomicInteger LOADS = new AtomicInteger();
    static volatile Object cache;

    private LatePool() {}

    static void load() {
        if (cache == null) {
            cache = LOADS.incrementAndGet();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            pool.execute(DONE::incrementAndGet);
        }
        pool.execute(LatePool::load);
        pool.execute(LatePool::load);
        pool.shutdown();
        assert pool.awaitTermination(1, TimeUnit.MINUTES) && LOADS.get() == 1;
    }
}
