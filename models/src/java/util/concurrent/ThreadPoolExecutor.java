package java.util.concurrent;

import basl.concurrent.Waiter;
import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** A pool of threads over one of the library's own first-in, first-out queues. */
public class ThreadPoolExecutor extends AbstractExecutorService {
    final Workforce workforce;
    private final BlockingQueue<Runnable> queue;
    private volatile ThreadFactory factory;
    /** Null stands for an AbortPolicy. */
    private volatile RejectedExecutionHandler handler;
    private volatile long keepAliveNanos;
    private volatile int active;
    private volatile long completed;

    public ThreadPoolExecutor(
            int core, int maximum, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
        this(core, maximum, keepAlive, unit, queue, Executors.defaultThreadFactory());
    }

    public ThreadPoolExecutor(int core, int maximum, long keepAlive, TimeUnit unit,
            BlockingQueue<Runnable> queue, RejectedExecutionHandler handler) {
        this(core, maximum, keepAlive, unit, queue, Executors.defaultThreadFactory(), handler);
    }

    public ThreadPoolExecutor(int core, int maximum, long keepAlive, TimeUnit unit,
            BlockingQueue<Runnable> queue, ThreadFactory factory,
            RejectedExecutionHandler handler) {
        this(core, maximum, keepAlive, unit, queue, factory);
        this.handler = Objects.requireNonNull(handler);
    }

    public ThreadPoolExecutor(int core, int maximum, long keepAlive, TimeUnit unit,
            BlockingQueue<Runnable> queue, ThreadFactory factory) {
        this(core, maximum, unit.toNanos(keepAlive), queue, sourceOf(queue), factory);
    }

    ThreadPoolExecutor(int core, int maximum, long keepAliveNanos, BlockingQueue<Runnable> queue,
            WorkSource<Runnable> source, ThreadFactory factory) {
        if (core < 0 || maximum <= 0 || maximum < core || keepAliveNanos < 0) {
            throw new IllegalArgumentException();
        }
        this.queue = queue;
        this.factory = Objects.requireNonNull(factory);
        this.keepAliveNanos = keepAliveNanos;
        boolean isPlain = getClass() == ThreadPoolExecutor.class
                || getClass() == ScheduledThreadPoolExecutor.class;
        workforce = new Workforce(this, source, !isPlain);
        workforce.core = core;
        workforce.maximum = maximum;
    }

    static WorkSource<Runnable> sourceOf(BlockingQueue<Runnable> queue) {
        Class<?> type = queue.getClass();
        if (type == SynchronousQueue.class) {
            return ((SynchronousQueue<Runnable>) queue).handoffs;
        }
        if (type != LinkedBlockingQueue.class && type != ArrayBlockingQueue.class
                && type != LinkedBlockingDeque.class) {
            Machine.unsupported("a thread pool over a priority queue or a queue of your own");
        }
        return ((BlockingChain<Runnable>) queue).chain;
    }

    @Override
    public void execute(Runnable task) {
        proceed(workforce.admit(Objects.requireNonNull(task)), task);
    }

    /** Does the part of the workforce's decision that may run the user's code. */
    final void proceed(int decision, Runnable task) {
        if (decision == Workforce.HIRE_FOR_TASK) {
            hire(task);
        } else if (decision == Workforce.HIRE_IDLE) {
            hire(null);
        } else if (decision == Workforce.REJECT) {
            RejectedExecutionHandler told = handler;
            (told != null ? told : new AbortPolicy()).rejectedExecution(task, this);
        } else if (decision == Workforce.TIDY) {
            try {
                terminated();
            } finally {
                workforce.state = Workforce.TERMINATED;
            }
        }
    }

    private void hire(Runnable task) {
        boolean isStarted = false;
        try {
            Thread thread = factory.newThread(new Worker(task));
            if (thread == null) {
                Machine.unsupported("a thread factory that gives no thread");
            }
            thread.start();
            isStarted = true;
        } finally {
            if (!isStarted) {
                proceed(workforce.dismiss(), null);
            }
        }
    }

    private boolean hireUpTo(int limit) {
        boolean isWanted = workforce.reserve(limit);
        if (isWanted) {
            hire(null);
        }
        return isWanted;
    }

    private final class Worker implements Runnable {
        private Runnable firstTask;

        Worker(Runnable firstTask) {
            this.firstTask = firstTask;
        }

        @Override
        public void run() {
            Waiter listed = Machine.mayInterrupt() ? workforce.threads.add(new Waiter(0)) : null;
            int decision = Workforce.STAY;
            try {
                while (decision == Workforce.STAY) {
                    decision = performNext() ? Workforce.STAY : workforce.retire();
                }
            } finally {
                if (Machine.mayInterrupt()) {
                    workforce.threads.remove(listed);
                }
                boolean hasFailed = decision == Workforce.STAY;
                proceed(hasFailed ? workforce.dismiss() : decision, null);
                if (hasFailed) {
                    hireUpTo(workforce.maximum);
                }
            }
        }

        private boolean performNext() {
            Runnable task = firstTask != null ? firstTask : workforce.source.takeWork(workforce);
            firstTask = null;
            if (task != null) {
                perform(task);
            }
            return task != null;
        }
    }

    private void perform(Runnable task) {
        countStart();
        if (Machine.mayInterrupt()) {
            // A task begins interrupted if the pool is stopping, and otherwise not.
            Thread.interrupted();
            Consumer<Thread> stopper = workforce.stopper;
            if (stopper != null) {
                stopper.accept(Thread.currentThread());
            }
        }
        try {
            beforeExecute(Thread.currentThread(), task);
            try {
                task.run();
                afterExecute(task, null);
            } catch (Throwable thrown) {
                afterExecute(task, thrown);
                throw thrown;
            }
        } finally {
            countEnd();
        }
    }

    @Atomic
    private void countStart() {
        active++;
    }

    @Atomic
    private void countEnd() {
        active--;
        completed++;
    }

    protected void beforeExecute(Thread thread, Runnable task) {}

    protected void afterExecute(Runnable task, Throwable thrown) {}

    protected void terminated() {}

    @Override
    public void shutdown() {
        proceed(workforce.advance(Workforce.SHUT_DOWN), null);
    }

    @Override
    public List<Runnable> shutdownNow() {
        for (Thread thread : workforce.stop(Thread::interrupt)) {
            thread.interrupt();
        }
        List<Runnable> unstarted = new ArrayList<>();
        drainUnstarted(unstarted);
        proceed(workforce.advance(Workforce.STOPPED), null);
        return unstarted;
    }

    void drainUnstarted(List<Runnable> unstarted) {
        queue.drainTo(unstarted);
    }

    @Override
    public boolean isShutdown() {
        return workforce.state != Workforce.RUNNING;
    }

    public boolean isTerminating() {
        int state = workforce.state;
        return state != Workforce.RUNNING && state != Workforce.TERMINATED;
    }

    @Override
    public boolean isTerminated() {
        return workforce.state == Workforce.TERMINATED;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        boolean isOver = workforce.awaitTermination(Waits.canExpire(timeout, unit));
        return timeout > 0 ? Waits.conclude(isOver) : isOver;
    }

    public BlockingQueue<Runnable> getQueue() {
        return queue;
    }

    public boolean remove(Runnable task) {
        boolean isRemoved = getQueue().remove(task);
        proceed(workforce.advance(Workforce.RUNNING), null);
        return isRemoved;
    }

    public void purge() {
        getQueue().removeIf(task -> task instanceof Future<?> future && future.isCancelled());
        proceed(workforce.advance(Workforce.RUNNING), null);
    }

    public boolean prestartCoreThread() {
        return hireUpTo(workforce.core);
    }

    public int prestartAllCoreThreads() {
        int count = 0;
        while (hireUpTo(workforce.core)) {
            count++;
        }
        return count;
    }

    public int getCorePoolSize() {
        return workforce.core;
    }

    public void setCorePoolSize(int core) {
        if (core < 0 || core > workforce.maximum) {
            throw new IllegalArgumentException();
        }
        int wanted = Math.min(core - workforce.core, getQueue().size());
        workforce.core = core;
        while (wanted > 0 && hireUpTo(core) && !queue.isEmpty()) {
            wanted--;
        }
    }

    public int getMaximumPoolSize() {
        return workforce.maximum;
    }

    public void setMaximumPoolSize(int maximum) {
        if (maximum <= 0 || maximum < workforce.core) {
            throw new IllegalArgumentException();
        }
        workforce.maximum = maximum;
        if (workforce.size > maximum) {
            Machine.unsupported("shrinking a thread pool below the number of its threads");
        }
    }

    public boolean allowsCoreThreadTimeOut() {
        return workforce.coreMayExpire;
    }

    public void allowCoreThreadTimeOut(boolean allows) {
        checkKeepAlive(allows, keepAliveNanos);
        workforce.coreMayExpire = allows;
    }

    public long getKeepAliveTime(TimeUnit unit) {
        return unit.convert(keepAliveNanos, TimeUnit.NANOSECONDS);
    }

    public void setKeepAliveTime(long time, TimeUnit unit) {
        if (time < 0) {
            throw new IllegalArgumentException();
        }
        checkKeepAlive(workforce.coreMayExpire, time);
        keepAliveNanos = unit.toNanos(time);
    }

    private static void checkKeepAlive(boolean coreMayExpire, long time) {
        if (coreMayExpire && time == 0) {
            throw new IllegalArgumentException("Core threads must have nonzero keep alive times");
        }
    }

    public ThreadFactory getThreadFactory() {
        return factory;
    }

    public void setThreadFactory(ThreadFactory factory) {
        this.factory = Objects.requireNonNull(factory);
    }

    public RejectedExecutionHandler getRejectedExecutionHandler() {
        RejectedExecutionHandler told = handler;
        return told != null ? told : new AbortPolicy();
    }

    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        this.handler = Objects.requireNonNull(handler);
    }

    public int getPoolSize() {
        return workforce.size;
    }

    public int getLargestPoolSize() {
        return workforce.largest;
    }

    public int getActiveCount() {
        return active;
    }

    public long getCompletedTaskCount() {
        return completed;
    }

    public long getTaskCount() {
        return completed + active + getQueue().size();
    }

    @Override
    public String toString() {
        String state = isShutdown() ? "Shutting down" : "Running";
        return super.toString() + "[" + (isTerminated() ? "Terminated" : state)
                + ", pool size = " + workforce.size + ", active threads = " + active
                + ", queued tasks = " + getQueue().size()
                + ", completed tasks = " + completed + "]";
    }

    /** Throws. The message leaves out the task and the pool, which would show identity hashes. */
    public static class AbortPolicy implements RejectedExecutionHandler {
        public AbortPolicy() {}

        @Override
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            throw new RejectedExecutionException("Task rejected from the pool");
        }
    }

    /** Runs the task in the thread that brought it. */
    public static class CallerRunsPolicy implements RejectedExecutionHandler {
        public CallerRunsPolicy() {}

        @Override
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            if (!pool.isShutdown()) {
                task.run();
            }
        }
    }

    /** Drops the task. */
    public static class DiscardPolicy implements RejectedExecutionHandler {
        public DiscardPolicy() {}

        @Override
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {}
    }

    /** Drops the task that has waited longest, and tries again. */
    public static class DiscardOldestPolicy implements RejectedExecutionHandler {
        public DiscardOldestPolicy() {}

        @Override
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            if (!pool.isShutdown()) {
                pool.getQueue().poll();
                pool.execute(task);
            }
        }
    }
}
