package java.util.concurrent;

import basl.model.Machine;

/** A task of a scheduled pool. There is no clock, so it cannot tell how long it has to go. */
final class ScheduledTask<V> extends FutureTask<V> implements RunnableScheduledFuture<V> {
    private final ScheduledThreadPoolExecutor pool;
    /** Zero for a task that runs once. */
    private final long period;
    private final boolean isAtFixedRate;
    /** The least and the most time from joining the queue to being due. */
    volatile long soonest;
    volatile long latest;

    ScheduledTask(ScheduledThreadPoolExecutor pool, Callable<V> task, long delay, long period,
            boolean isAtFixedRate) {
        super(task);
        this.pool = pool;
        this.period = period;
        this.isAtFixedRate = isAtFixedRate;
        soonest = Math.max(delay, 0);
        latest = soonest;
    }

    @Override
    public void run() {
        if (!isPeriodic()) {
            super.run();
        } else if (pool.isShutdown()) {
            abandon();
        } else if (runAndReset()) {
            // At a fixed rate the next run may be overdue already.
            soonest = isAtFixedRate ? -1 : period;
            latest = period;
            pool.repeat(this);
        }
    }

    @Override
    public boolean isPeriodic() {
        return period != 0;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        Machine.unsupported("the time that a scheduled task has to go");
        return 0;
    }

    @Override
    public int compareTo(Delayed other) {
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
}
