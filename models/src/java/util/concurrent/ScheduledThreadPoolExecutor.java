package java.util.concurrent;

import basl.model.Machine;
import java.util.List;

/** A pool whose tasks wait for their time, with the default policies at shutdown. */
public class ScheduledThreadPoolExecutor extends ThreadPoolExecutor
        implements ScheduledExecutorService {
    private static final long KEEP_ALIVE_NANOS = 10_000_000;

    public ScheduledThreadPoolExecutor(int core) {
        this(core, Executors.defaultThreadFactory());
    }

    public ScheduledThreadPoolExecutor(int core, RejectedExecutionHandler handler) {
        this(core, Executors.defaultThreadFactory(), handler);
    }

    public ScheduledThreadPoolExecutor(
            int core, ThreadFactory factory, RejectedExecutionHandler handler) {
        this(core, factory);
        super.setRejectedExecutionHandler(handler);
    }

    public ScheduledThreadPoolExecutor(int core, ThreadFactory factory) {
        super(core, Integer.MAX_VALUE, KEEP_ALIVE_NANOS, null, new Agenda(), factory);
        if (getClass() != ScheduledThreadPoolExecutor.class) {
            Machine.unsupported("a subclass of ScheduledThreadPoolExecutor");
        }
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return enqueued(new ScheduledTask<>(this, task, unit.toNanos(delay), 0, false));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(
            Runnable task, long delay, long period, TimeUnit unit) {
        return periodic(Executors.callable(task), unit.toNanos(delay), unit.toNanos(period), true);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(
            Runnable task, long delay, long period, TimeUnit unit) {
        return periodic(Executors.callable(task), unit.toNanos(delay), unit.toNanos(period), false);
    }

    private ScheduledFuture<?> periodic(
            Callable<?> task, long delay, long period, boolean isAtFixedRate) {
        if (period <= 0) {
            throw new IllegalArgumentException();
        }
        return enqueued(new ScheduledTask<>(this, task, delay, period, isAtFixedRate));
    }

    private <V> ScheduledFuture<V> enqueued(ScheduledTask<V> task) {
        proceed(workforce.enqueue(task), task);
        return task;
    }

    final void repeat(ScheduledTask<?> task) {
        int decision = workforce.enqueue(task);
        if (decision == Workforce.REJECT) {
            task.abandon();
        } else {
            proceed(decision, task);
        }
    }

    @Override
    public void execute(Runnable task) {
        submit(task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return submit(Executors.callable(task));
    }

    @Override
    public <T> Future<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return enqueued(new ScheduledTask<>(this, task, 0, 0, false));
    }

    @Override
    public void shutdown() {
        super.shutdown();
        ((Agenda) workforce.source).dropPeriodic();
        super.shutdown();
    }

    @Override
    void drainUnstarted(List<Runnable> unstarted) {
        ((Agenda) workforce.source).drainTo(unstarted);
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        Machine.unsupported("the queue of a scheduled pool");
        return null;
    }
}
