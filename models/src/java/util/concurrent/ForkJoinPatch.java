package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/**
 * The workers of a fork-join pool, which scan in one step and so need no seeds or phases. Tasks,
 * threads and the decisions when to help stay the JDK's. See also {@link WorkQueuePatch}.
 */
@Patch("java.util.concurrent.ForkJoinPool")
@Shortcut("inspectsPool")
final class ForkJoinPatch {
    /** The releases whose pools are known. */
    static final int OLDEST = 17;
    static final int MIDDLE = 21;
    static final int REWRITTEN = 25;

    private static final int COMPENSATED = 1 << 16;
    private static final int PARALLELISM_BITS = 0xFFFF;
    private static final int MOST_COMMON_SPARES = 256;

    volatile Forked tasks;
    /** The first thread that submitted, and whether there were more. Those may share a queue. */
    volatile Thread submitter;
    volatile boolean isShared;
    /** A worker rests while it has no task, and is active unless it rests or is known to block. */
    volatile int workers;
    volatile int resting;
    volatile int active;

    /** The JDK's own. */
    private int mode;
    private int parallelism;

    private native boolean createWorker();

    static ForkJoinPatch of(Object pool) {
        return (ForkJoinPatch) pool;
    }

    static boolean isKnownRelease() {
        int release = Machine.release();
        return release == OLDEST || release == MIDDLE || release == REWRITTEN;
    }

    private ShutdownPatch end() {
        return (ShutdownPatch) (Object) this;
    }

    private int limit() {
        return Machine.release() == OLDEST ? mode & PARALLELISM_BITS : parallelism;
    }

    void push(ForkJoinTask<?> task, Thread owner) {
        // JDK 17 only looks here, so it may accept a task and then cancel it.
        int hired = owner == null && end().isShut ? -1 : add(task, owner);
        if (hired < 0) {
            throw new RejectedExecutionException();
        }
        if (hired > 0) {
            createWorker();
        }
    }

    @Atomic
    private int add(ForkJoinTask<?> task, Thread owner) {
        if (owner == null) {
            if (Machine.release() != OLDEST && end().isShut) {
                end().noteLateTask();
                return -1;
            }
            submitter = submitter == null ? Thread.currentThread() : submitter;
            isShared |= submitter != Thread.currentThread();
        }
        tasks = new Forked(task, owner, tasks);
        return hireIf(workers < limit() && Forked.count(tasks) > resting) ? 1 : 0;
    }

    private boolean hireIf(boolean isNeeded) {
        if (!isNeeded || Machine.release() != OLDEST && end().isStopping) {
            return false;
        }
        workers++;
        resting++;
        end().expectWorker();
        return true;
    }

    @Replace
    void runWorker(WorkQueuePatch queue) {
        WorkerPatch worker = WorkerPatch.of(Thread.currentThread());
        ForkJoinTask<?> task = wake(worker);
        while (task != null) {
            WorkerPatch.run(task);
            task = next(queue, worker);
            task = task == null ? wake(worker) : task;
        }
    }

    /** The worker's own task, or else another's. Without either it begins to rest. */
    @Atomic
    private ForkJoinTask<?> next(WorkQueuePatch queue, WorkerPatch worker) {
        ForkJoinTask<?> task = take(queue.nextOf(tasks));
        if (task != null) {
            return task;
        }
        task = steal(worker);
        // Between two stolen tasks, it depends on the queues that they came from.
        if (queue.forgetsLocals() && (task == null || Machine.choose(0, 1) == 1)) {
            worker.forgetLocals();
        }
        if (task == null) {
            active--;
            resting++;
            Thread.interrupted();
        }
        return task;
    }

    /** Gives null if the worker retires, as it may once the whole pool is idle. */
    @Atomic
    private ForkJoinTask<?> wake(WorkerPatch worker) {
        boolean hasWork = tasks != null && active < limit() && !end().isStopping;
        Machine.await(hasWork || tasks == null && active == 0 || end().isStopping, this);
        resting--;
        if (!hasWork) {
            workers--;
            return null;
        }
        active++;
        if (Machine.isKnown("inspectsWaiting")) {
            // Resting may use up a permit, or leave one behind.
            ((WorkerPatch.PermitPatch) (Object) worker).hasPermit = Machine.choose(0, 1) == 1;
        }
        return steal(worker);
    }

    private ForkJoinTask<?> steal(WorkerPatch worker) {
        Forked found = anyExposed();
        worker.victim = found == null ? null : found.owner();
        return take(found);
    }

    Forked anyExposed() {
        Forked found = null;
        for (Forked other = tasks; other != null; other = other.older()) {
            found = isExposed(other) ? other.or(found) : found;
        }
        return found;
    }

    /** Whether a thief can take it. */
    boolean isExposed(Forked entry) {
        return entry.owner() == null && isShared
                || Forked.newest(entry.older(), entry.owner()) == null;
    }

    ForkJoinTask<?> take(Forked entry) {
        if (entry == null) {
            return null;
        }
        tasks = entry.outOf(tasks);
        return entry.task();
    }

    /** A worker is about to block. A full pool only grows if nobody else could work. */
    @Replace
    int tryCompensate(long control) {
        if (block()) {
            createWorker();
        }
        return COMPENSATED;
    }

    @Replace
    int tryCompensate(long control, boolean maySaturate) {
        return tryCompensate(control);
    }

    @Atomic
    private boolean block() {
        active--;
        if (end().isCommon() && workers >= limit() + MOST_COMMON_SPARES) {
            Machine.unsupported("a common pool that has used up its spare threads");
        }
        return hireIf(workers < limit() ? Forked.count(tasks) > resting : active + resting == 0);
    }

    /** What a worker calls when it has blocked. */
    @Replace("getAndAddCtl")
    @Atomic
    long resume(long unit) {
        active++;
        return 0;
    }

    @Replace({"externalHelpQuiescePool", "externalHelpQuiesce"})
    int quiesce(long nanos, boolean isInterruptible) {
        long left = nanos;
        while (true) {
            long deadline = Timeouts.begin(left);
            Object outcome = awaitQuiet(nanos < Clock.NEVER, isInterruptible);
            boolean isInterrupted = outcome == null && isInterruptible && Thread.interrupted();
            left = Timeouts.end(left, deadline, outcome == null && !isInterrupted);
            if (!(outcome instanceof ForkJoinTask<?> task)) {
                return outcome == this ? 1 : isInterrupted ? -1 : 0;
            }
            WorkerPatch.run(task);
        }
    }

    /** A task to run, or the pool if it is quiet, or null. */
    @Atomic
    private Object awaitQuiet(boolean isTimed, boolean isInterruptible) {
        Machine.await(tasks != null || active == 0 || isInterruptible && Thread.isInterruptPending()
                || isTimed && Timeouts.isDue(), this);
        return tasks != null ? take(anyExposed()) : active == 0 ? this : null;
    }

    /** What shows or changes the queues and the counts of workers. */
    @Patch({"java.util.concurrent.ForkJoinPool", "java.util.concurrent.ForkJoinPool$WorkQueue"})
    static final class InspectionPatch {
        @Before({"getPoolSize", "getActiveThreadCount", "getRunningThreadCount", "isQuiescent",
            "getStealCount", "getQueuedTaskCount", "getQueuedSubmissionCount", "toString",
            "hasQueuedSubmissions", "pollSubmission", "drainTasksTo", "nextTaskFor", "lazySubmit",
            "setParallelism", "getSurplusQueuedTaskCount", "helpQuiesce", "getPoolIndex",
            "queueSize", "peek", "nextLocalTask", "schedule", "scheduleAtFixedRate",
            "scheduleWithFixedDelay", "submitWithTimeout", "cancelDelayedTasksOnShutdown"})
        static void inspect() {
            Machine.makeKnown("inspectsPool");
        }

        @Before
        static void helpQuiescePool(Object pool, WorkQueuePatch queue, long nanos, boolean flag) {
            inspect();
        }

        @Before
        static void helpComplete(Object queue, Object task, boolean isOwned, int limit) {
            inspect();
        }

        @Before("<init>")
        static void create() {
            if (Machine.isKnown("watchesStates") || Machine.release() != OLDEST
                    && Machine.release() != MIDDLE && Machine.release() != REWRITTEN) {
                inspect();
            }
        }

        @From({"program", "library"})
        @Before("<init>")
        static void tune(Object pool, int parallelism, Object factory, Object handler,
                boolean isAsync, int core, int most, int least, Object saturate, long keepAlive,
                Object unit) {
            inspect();
        }
    }
}
