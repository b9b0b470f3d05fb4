package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/** What a thread runs while it joins a task of a {@link ForkJoinPatch}. */
@Patch("java.util.concurrent.ForkJoinPool")
@Shortcut("inspectsPool")
final class HelpPatch {
    /** The flag means something else in each release. Gives the status if the task is done. */
    @Replace
    static int helpJoin(ForkJoinPatch pool, ForkJoinTask<?> task, WorkQueuePatch queue,
            boolean flag) {
        if (queue == null) {
            return 0;
        }
        if (Machine.release() == ForkJoinPatch.REWRITTEN && queue.remove(task, false)) {
            WorkerPatch.run(task);
        }
        if (queue.worker() == null) {
            return 0;
        }
        if (flag || Machine.release() != ForkJoinPatch.OLDEST) {
            help(pool, task, queue, false);
        }
        return compensate(pool, task);
    }

    @Replace
    static int helpComplete(ForkJoinPatch pool, ForkJoinTask<?> task, WorkQueuePatch queue,
            boolean isWorker) {
        if (queue == null) {
            return 0;
        }
        help(pool, task, queue, true);
        boolean blocks = isWorker && Machine.release() != ForkJoinPatch.OLDEST;
        return blocks ? compensate(pool, task) : Math.min(task.status, 0);
    }

    @Replace
    static int helpComplete(ForkJoinPatch pool, ForkJoinTask<?> task, WorkQueuePatch queue,
            boolean isWorker, boolean isTimed) {
        return helpComplete(pool, task, queue, isWorker);
    }

    private static int compensate(ForkJoinPatch pool, ForkJoinTask<?> task) {
        int status = task.status;
        if (status < 0) {
            return status;
        }
        return ShutdownPatch.of(pool).isStopping ? 0 : pool.tryCompensate(0);
    }

    private static void help(ForkJoinPatch pool, ForkJoinTask<?> task, WorkQueuePatch queue,
            boolean isCounted) {
        WorkerPatch worker = WorkerPatch.of(queue.worker());
        Thread victim = worker == null ? null : worker.victim;
        for (ForkJoinTask<?> part; (part = find(pool, task, queue, isCounted)) != null;) {
            WorkerPatch.run(part);
            if (worker != null) {
                worker.victim = victim;
            }
        }
    }

    /** A part of a CountedCompleter, or else what the thieves of the worker's tasks have forked. */
    @Atomic
    private static ForkJoinTask<?> find(ForkJoinPatch pool, ForkJoinTask<?> task,
            WorkQueuePatch queue, boolean isCounted) {
        if (task.status < 0) {
            return null;
        }
        Thread worker = queue.worker();
        Forked found = null;
        for (Forked entry = pool.tasks; entry != null; entry = entry.older()) {
            if (isCounted && entry.completes(task) && queue.isOnTop(entry)) {
                return pool.take(entry);
            }
            boolean fits = isCounted ? entry.completes(task) : entry.stemsFrom(worker, pool.workers)
                    || Machine.release() != ForkJoinPatch.OLDEST && entry.task() == task
                    && entry.owner() != null;
            found = fits && pool.isExposed(entry) ? entry.or(found) : found;
        }
        if (found != null && worker != null) {
            WorkerPatch.of(worker).victim = found.owner();
        }
        return pool.take(found);
    }

    /** The end of a task takes one step, and waking those who wait for it another. */
    @Patch("java.util.concurrent.ForkJoinTask")
    @Shortcut("inspectsPool")
    static final class EndPatch {
        private native int originalGetAndBitwiseOrStatus(int bits);

        private native void originalSignalWaiters();

        @Replace
        @Atomic
        int getAndBitwiseOrStatus(int bits) {
            return originalGetAndBitwiseOrStatus(bits);
        }

        @Replace
        @Atomic
        void signalWaiters() {
            originalSignalWaiters();
        }
    }
}
