package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/**
 * A queue of {@link ForkJoinPatch} is only a handle on the pool's list. Where two methods differ in
 * their parameters alone, they are those of different releases.
 */
@Patch("java.util.concurrent.ForkJoinPool$WorkQueue")
@Shortcut("inspectsPool")
final class WorkQueuePatch {
    private static final int FORGETS_LOCALS = 1 << 18;
    private static final int FORGETS_LOCALS_NOW = 1 << 1;

    private ForkJoinWorkerThread owner;
    private int config;
    /** The pool, if there is no owner. */
    private ForkJoinPatch home;

    private WorkQueuePatch(int config) {}

    private WorkQueuePatch(ForkJoinWorkerThread owner, int config) {}

    private WorkQueuePatch(ForkJoinWorkerThread owner, int id, int config, boolean forgets) {}

    @Replace("<init>")
    void create(int config) {}

    static WorkQueuePatch ofSubmissions(ForkJoinPatch pool) {
        WorkQueuePatch queue = Machine.release() == ForkJoinPatch.OLDEST ? new WorkQueuePatch(0)
                : Machine.release() == ForkJoinPatch.MIDDLE ? new WorkQueuePatch(null, 0)
                : new WorkQueuePatch(null, 0, 0, false);
        queue.home = pool;
        return queue;
    }

    Thread worker() {
        return owner;
    }

    private ForkJoinPatch pool() {
        return owner == null ? home : ForkJoinPatch.of(owner.pool);
    }

    boolean forgetsLocals() {
        boolean isOld = Machine.release() < ForkJoinPatch.REWRITTEN;
        return (config & (isOld ? FORGETS_LOCALS : FORGETS_LOCALS_NOW)) != 0;
    }

    Forked nextOf(Forked all) {
        return ShutdownPatch.of(pool()).originalGetAsyncMode()
                ? Forked.oldest(all, owner) : Forked.newest(all, owner);
    }

    @Replace
    void push(ForkJoinTask<?> task, ForkJoinPool pool) {
        pool().push(task, owner);
    }

    @Replace
    void push(ForkJoinTask<?> task, ForkJoinPool pool, boolean flag) {
        push(task, pool);
    }

    /** Whether the owner could pop it. Submissions of other threads may be in other queues. */
    boolean isOnTop(Forked entry) {
        return entry.owner() == owner && (Forked.newest(pool().tasks, owner) == entry
                || owner == null && pool().isShared && Machine.choose(0, 1) == 1);
    }

    @Replace({"tryUnpush", "externalTryUnpush"})
    boolean unpush(ForkJoinTask<?> task) {
        return remove(task, true);
    }

    @Replace
    boolean tryUnpush(ForkJoinTask<?> task, boolean isOwned) {
        return remove(task, true);
    }

    @Replace
    boolean tryRemove(ForkJoinTask<?> task, boolean isOwned) {
        return remove(task, false);
    }

    @Replace
    int tryRemoveAndExec(ForkJoinTask<?> task, boolean isOwned) {
        return remove(task, false) ? task.doExec() : 0;
    }

    @Atomic
    boolean remove(ForkJoinTask<?> task, boolean needsTop) {
        Forked entry = pool().tasks;
        while (entry != null && (entry.task() != task || entry.owner() != owner)) {
            entry = entry.older();
        }
        return entry != null && (!needsTop || isOnTop(entry)) && pool().take(entry) != null;
    }

    /** A worker that waits for a CompletableFuture runs asynchronous stages on its own stack. */
    @Replace
    void helpAsyncBlocker(ForkJoinPool.ManagedBlocker blocker) {
        while (true) {
            Forked entry = Forked.oldest(pool().tasks, owner);
            ForkJoinTask<?> task = entry == null ? null : entry.task();
            if (!(task instanceof CompletableFuture.AsynchronousCompletionTask)
                    || blocker.isReleasable()) {
                return;
            }
            if (remove(task, false)) {
                WorkerPatch.run(task);
            }
        }
    }

    /** How a thread that is no worker finds its queue. */
    @Patch("java.util.concurrent.ForkJoinPool")
    @Shortcut("inspectsPool")
    static final class SubmissionsPatch {
        @Replace
        static void externalPush(ForkJoinPatch pool, ForkJoinTask<?> task) {
            pool.push(task, null);
        }

        @Replace({"submissionQueue", "externalSubmissionQueue"})
        static Object toSubmit(ForkJoinPatch pool, boolean rejects) {
            return ofSubmissions(pool);
        }

        @Replace("submissionQueue")
        static Object toSubmit(ForkJoinPatch pool, int probe, boolean rejects) {
            return ofSubmissions(pool);
        }

        /** Which queue a thread gets among several is a matter of hashing and contention. */
        @Replace
        static Object externalQueue(ForkJoinPatch pool) {
            return findsQueue(pool) ? ofSubmissions(pool) : null;
        }

        @Replace
        static Object commonQueue() {
            return externalQueue(ForkJoinPatch.of(CommonPoolPatch.poolIfMade()));
        }

        @Atomic
        private static boolean findsQueue(ForkJoinPatch pool) {
            boolean isAlone = pool.submitter == Thread.currentThread() && !pool.isShared;
            return isAlone || pool.submitter != null && Machine.choose(0, 1) == 1;
        }
    }
}
