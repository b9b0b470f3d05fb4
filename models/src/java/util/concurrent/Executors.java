package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Label;
import java.util.List;
import java.util.Objects;

/** The usual pools. */
public class Executors {
    private static final long MINUTE_IN_NANOS = 60_000_000_000L;

    private Executors() {}

    private static ExecutorService pool(int core, int maximum, long keepAliveNanos,
            BlockingQueue<Runnable> queue, ThreadFactory factory) {
        WorkSource<Runnable> source = ThreadPoolExecutor.sourceOf(queue);
        return new ThreadPoolExecutor(core, maximum, keepAliveNanos, queue, source, factory);
    }

    public static ExecutorService newFixedThreadPool(int size) {
        return newFixedThreadPool(size, defaultThreadFactory());
    }

    public static ExecutorService newFixedThreadPool(int size, ThreadFactory factory) {
        return pool(size, size, 0, new LinkedBlockingQueue<>(), factory);
    }

    public static ExecutorService newSingleThreadExecutor() {
        return newSingleThreadExecutor(defaultThreadFactory());
    }

    public static ExecutorService newSingleThreadExecutor(ThreadFactory factory) {
        return new Facade(newFixedThreadPool(1, factory));
    }

    public static ExecutorService newCachedThreadPool() {
        return newCachedThreadPool(defaultThreadFactory());
    }

    public static ExecutorService newCachedThreadPool(ThreadFactory factory) {
        return pool(0, Integer.MAX_VALUE, MINUTE_IN_NANOS, new SynchronousQueue<>(), factory);
    }

    public static ScheduledExecutorService newScheduledThreadPool(int size) {
        return new ScheduledThreadPoolExecutor(size);
    }

    public static ScheduledExecutorService newScheduledThreadPool(int size, ThreadFactory factory) {
        return new ScheduledThreadPoolExecutor(size, factory);
    }

    public static ScheduledExecutorService newSingleThreadScheduledExecutor() {
        return newSingleThreadScheduledExecutor(defaultThreadFactory());
    }

    public static ScheduledExecutorService newSingleThreadScheduledExecutor(ThreadFactory factory) {
        return new ScheduledFacade(new ScheduledThreadPoolExecutor(1, factory));
    }

    public static ThreadFactory defaultThreadFactory() {
        return new NumberingFactory();
    }

    public static Callable<Object> callable(Runnable task) {
        return callable(task, null);
    }

    public static <T> Callable<T> callable(Runnable task, T result) {
        Objects.requireNonNull(task);
        return () -> {
            task.run();
            return result;
        };
    }

    private static final class NumberingFactory implements ThreadFactory {
        private static volatile int pools;

        private final int pool = nextPool();
        private int threads;

        @Atomic
        private static int nextPool() {
            return ++pools;
        }

        @Atomic
        private int nextIndex() {
            return ++threads;
        }

        @Override
        public Thread newThread(Runnable task) {
            return new PoolThread(task, pool, nextIndex());
        }
    }

    /** A pool that cannot be cast to its class and reconfigured. */
    @Label("executor")
    private static class Facade extends AbstractExecutorService {
        final ExecutorService pool;

        Facade(ExecutorService pool) {
            this.pool = pool;
        }

        @Override
        public void execute(Runnable task) {
            pool.execute(task);
        }

        @Override
        public void shutdown() {
            pool.shutdown();
        }

        @Override
        public List<Runnable> shutdownNow() {
            return pool.shutdownNow();
        }

        @Override
        public boolean isShutdown() {
            return pool.isShutdown();
        }

        @Override
        public boolean isTerminated() {
            return pool.isTerminated();
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
            return pool.awaitTermination(timeout, unit);
        }
    }

    private static final class ScheduledFacade extends Facade implements ScheduledExecutorService {
        ScheduledFacade(ScheduledExecutorService pool) {
            super(pool);
        }

        private ScheduledExecutorService scheduler() {
            return (ScheduledExecutorService) pool;
        }

        @Override
        public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            return scheduler().schedule(task, delay, unit);
        }

        @Override
        public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
            return scheduler().schedule(task, delay, unit);
        }

        @Override
        public ScheduledFuture<?> scheduleAtFixedRate(
                Runnable task, long delay, long period, TimeUnit unit) {
            return scheduler().scheduleAtFixedRate(task, delay, period, unit);
        }

        @Override
        public ScheduledFuture<?> scheduleWithFixedDelay(
                Runnable task, long delay, long period, TimeUnit unit) {
            return scheduler().scheduleWithFixedDelay(task, delay, period, unit);
        }
    }
}
