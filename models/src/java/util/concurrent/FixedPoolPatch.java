package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A fixed pool that Executors has made, whose queue nobody else can reach. A worker takes a task or
 * leaves in one step, and needs no interrupt to notice a shutdown. Whatever could show more than
 * that gives way to the bytecode: a rejection, a task that throws, or a look at the counters.
 */
@Patch("java.util.concurrent.ThreadPoolExecutor")
@Shortcut("inspectsPools")
final class FixedPoolPatch {
    private static final int COUNT_MASK = (1 << 29) - 1;
    private static final int SHUTDOWN = 0;
    private static final int STOP = 1 << 29;
    private static final int TIDYING = 2 << 29;
    private static final int TERMINATED = 3 << 29;

    /** The run state, which is negative until a shutdown, and the number of workers. */
    private AtomicInteger ctl;
    private volatile int corePoolSize;
    private volatile ThreadFactory threadFactory;

    private boolean isFixed;
    private Link<Runnable> first;
    private Link<Runnable> last;
    /** Only shutdownNow needs them. Without this list, workers are interchangeable. */
    private Link<Thread> threads;
    /** Whether the JDK would hold its main lock now. */
    private boolean isLocked;

    private static final class Link<T> {
        final T item;
        Link<T> next;

        Link(T item, Link<T> next) {
            this.item = item;
            this.next = next;
        }
    }

    private native void originalExecute(Runnable task);

    private native void originalShutdown();

    private native List<Runnable> originalShutdownNow();

    private native boolean originalAwaitTermination(long time, TimeUnit unit)
            throws InterruptedException;

    private static void giveWay() {
        Machine.discover("inspectsPools");
    }

    @From("java.util.concurrent.Executors")
    @Before("<init>")
    void create(int size, int most, long time, Object unit, Object queue) {
        isFixed = size == most && queue instanceof LinkedBlockingQueue
                && !Machine.isKnown("inspectsWaiting") && !Machine.isKnown("isBooting");
    }

    @From("java.util.concurrent.Executors")
    @Before("<init>")
    void create(int size, int most, long time, Object unit, Object queue, Object factory) {
        create(size, most, time, unit, queue);
    }

    @Before({"getActiveCount", "getCompletedTaskCount", "getLargestPoolSize", "getPoolSize",
        "getQueue", "getTaskCount", "prestartAllCoreThreads", "prestartCoreThread", "purge",
        "toString"})
    static void inspect(FixedPoolPatch self) {
        if (self.isFixed) {
            giveWay();
        }
    }

    @Before("allowCoreThreadTimeOut")
    static void configure(FixedPoolPatch self, boolean value) {
        inspect(self);
    }

    @Before({"setCorePoolSize", "setMaximumPoolSize"})
    static void resize(FixedPoolPatch self, int size) {
        inspect(self);
    }

    @Before({"remove", "setThreadFactory"})
    static void change(FixedPoolPatch self, Object argument) {
        inspect(self);
    }

    @Replace
    void execute(Runnable task) {
        if (!isFixed) {
            originalExecute(task);
        } else if (admit(Objects.requireNonNull(task))) {
            hire(task);
        } else if (mayTakeBack()) {
            giveWay();
        }
    }

    /** Queues a task, unless it is to have a new worker. */
    @Atomic
    private boolean admit(Runnable task) {
        int state = ctl.get();
        if (state >= SHUTDOWN) {
            giveWay();
        }
        if ((state & COUNT_MASK) < corePoolSize) {
            ctl.set(state + 1);
            return true;
        }
        Link<Runnable> link = new Link<>(task, null);
        if (first == null) {
            first = link;
        } else {
            last.next = link;
        }
        last = link;
        return false;
    }

    /** After a shutdown, the JDK would take a task that equals the new one out of the queue. */
    @Atomic
    private boolean mayTakeBack() {
        return ctl.get() >= SHUTDOWN && first != null;
    }

    private void hire(Runnable task) {
        Runnable worker = new Worker(this, task);
        Thread thread = null;
        try {
            thread = threadFactory.newThread(worker);
        } finally {
            // Code around the worker's could see the interrupts that the JDK sends to idle workers.
            if (thread == null || !thread.onlyRuns(worker)) {
                giveWay();
            }
        }
        register(thread);
        thread.start();
    }

    @Atomic
    private void register(Thread thread) {
        if (ctl.get() >= SHUTDOWN) {
            giveWay();
        }
        if (Machine.isKnown("stopsPools")) {
            threads = new Link<>(thread, threads);
        }
    }

    private static final class Worker implements Runnable {
        private final FixedPoolPatch pool;
        private Runnable firstTask;

        Worker(FixedPoolPatch pool, Runnable firstTask) {
            this.pool = pool;
            this.firstTask = firstTask;
        }

        @Override
        public void run() {
            Runnable task = firstTask;
            firstTask = null;
            if (!Machine.isKnown("stopsPools")) {
                Thread.interrupted();
            }
            try {
                for (; task != null; task = pool.takeOrLeave()) {
                    if (Machine.isKnown("stopsPools")) {
                        pool.interruptIfStopped();
                    }
                    task.run();
                }
            } catch (Throwable thrown) {
                giveWay();
            }
        }
    }

    @Atomic
    private void interruptIfStopped() {
        Thread.interrupted();
        if (ctl.get() >= STOP) {
            Thread.currentThread().interrupt();
        }
    }

    /** The next task. After a shutdown it may be null, and the worker then no longer counts. */
    @Atomic
    private Runnable takeOrLeave() {
        int state = ctl.get();
        Link<Runnable> next = state < STOP ? first : null;
        Machine.await(next != null || state >= SHUTDOWN && !isLocked, this);
        if (next == null) {
            ctl.set((state & COUNT_MASK) == 1 ? TERMINATED : state - 1);
            return null;
        }
        first = next.next;
        if (first == null) {
            last = null;
        }
        if (!Machine.isKnown("stopsPools")) {
            Thread.interrupted();
        }
        return next.item;
    }

    @Replace
    void shutdown() {
        if (isFixed) {
            advance(SHUTDOWN);
            terminateIfEmpty();
        } else {
            originalShutdown();
        }
    }

    /** Others may run between one worker's interrupt and the next. */
    @Replace
    List<Runnable> shutdownNow() {
        if (!isFixed) {
            return originalShutdownNow();
        }
        Machine.discover("stopsPools");
        List<Object> left = new ArrayList<>();
        for (Link<Thread> link = advance(STOP); link != null; link = link.next) {
            left.add(link.item);
        }
        for (var order = new WorkersPatch.AnyOrder(left); order.hasNext();) {
            ((Thread) order.next()).interrupt();
        }
        List<Runnable> tasks = drain();
        terminateIfEmpty();
        return tasks;
    }

    /** Gives the workers' threads. */
    @Atomic
    private Link<Thread> advance(int target) {
        Machine.await(!isLocked, this);
        int state = ctl.get();
        if (state < target) {
            ctl.set(target | state & COUNT_MASK);
        }
        isLocked = target == STOP;
        return threads;
    }

    @Atomic
    private List<Runnable> drain() {
        List<Runnable> tasks = new ArrayList<>();
        for (; first != null; first = first.next) {
            tasks.add(first.item);
        }
        last = null;
        isLocked = false;
        return tasks;
    }

    /** With workers left, the last of them terminates the pool. */
    private void terminateIfEmpty() {
        if (beginTidying()) {
            endTidying();
        }
    }

    @Atomic
    private boolean beginTidying() {
        int state = ctl.get();
        boolean isEmpty = state == SHUTDOWN || state == STOP;
        Machine.await(!isEmpty || !isLocked, this);
        if (isEmpty) {
            ctl.set(TIDYING);
            isLocked = true;
        }
        return isEmpty;
    }

    @Atomic
    private void endTidying() {
        ctl.set(TERMINATED);
        isLocked = false;
    }

    @Replace
    boolean awaitTermination(long time, TimeUnit unit) throws InterruptedException {
        if (!isFixed) {
            return originalAwaitTermination(time, unit);
        }
        long nanos = unit.toNanos(time);
        long deadline = Timeouts.begin(nanos);
        Monitors.beforeWait(nanos < Clock.NEVER, 0);
        int ending = watch(nanos);
        Timeouts.end(nanos, deadline, ending == 0);
        if (ending < 0) {
            throw new InterruptedException();
        }
        return ending > 0;
    }

    /** One for termination, zero for a time-out, and minus one for an interrupt. */
    @Atomic
    private int watch(long nanos) {
        boolean isOver = ctl.get() == TERMINATED;
        Machine.await(!isLocked && (isOver || Thread.isInterruptPending()
                || nanos < Clock.NEVER && Timeouts.isDue()), this);
        if (isOver) {
            return 1;
        }
        return nanos > 0 && Thread.interrupted() ? -1 : 0;
    }
}
