package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/**
 * The end of a {@link ForkJoinPatch}. The JDK's code sees a pool without workers, which it terminates
 * at once when it is asked to. So it is asked only when the last worker has gone.
 */
@Patch("java.util.concurrent.ForkJoinPool")
@Shortcut("inspectsPool")
final class ShutdownPatch {
    private static final int SHUT_IN_MODE = 1 << 24;
    private static final int STOPPING = 1 << 31;

    volatile boolean isShut;
    volatile boolean isStopping;
    /** The threads that have not deregistered, and the first of those that have registered. */
    private volatile int living;
    private volatile Thread first;

    private String workerNamePrefix;

    private native boolean originalTryTerminate(boolean now, boolean enables);

    private native int getAndBitwiseOrMode(int bits);

    private native int getAndBitwiseOrRunState(int bits);

    native boolean originalGetAsyncMode();

    static ShutdownPatch of(Object pool) {
        return (ShutdownPatch) pool;
    }

    boolean isCommon() {
        return workerNamePrefix == null;
    }

    void expectWorker() {
        living += isCommon() ? 0 : 1;
    }

    @Replace
    void registerWorker(WorkQueuePatch queue) {
        if (!isCommon()) {
            enlist(queue.worker());
        }
    }

    @Atomic
    private void enlist(Thread worker) {
        WorkerPatch.of(worker).sibling = first;
        first = worker;
    }

    @Replace
    void deregisterWorker(ForkJoinWorkerThread worker, Throwable thrown) {
        if (worker == null || thrown != null) {
            Machine.unsupported("a fork-join worker whose factory or hooks fail");
        }
        if (!isCommon()) {
            delist(worker);
            tryTerminate(false, false);
        }
    }

    @Atomic
    private void delist(Thread worker) {
        living--;
        Thread next = WorkerPatch.of(worker).sibling;
        first = first == worker ? next : first;
        for (Thread other = first; other != null; other = WorkerPatch.of(other).sibling) {
            if (WorkerPatch.of(other).sibling == worker) {
                WorkerPatch.of(other).sibling = next;
            }
        }
    }

    @Replace
    boolean tryTerminate(boolean now, boolean enables) {
        if (isCommon()) {
            return false;
        }
        boolean isOld = Machine.release() < ForkJoinPatch.REWRITTEN;
        int outcome = stop(now, enables);
        if (outcome == 0) {
            return false;
        }
        for (ForkJoinTask<?> task = anyTask(); task != null; task = anyTask()) {
            try {
                task.cancel(isOld);
            } catch (RuntimeException | Error ignored) {
                // The pool ignores it too.
            }
        }
        if (outcome > 1 && (isOld || now)) {
            for (Thread other = first; other != null; other = WorkerPatch.of(other).sibling) {
                if (other != Thread.currentThread() || Machine.release() == ForkJoinPatch.OLDEST) {
                    other.interrupt();
                }
            }
        }
        if (isOld && living == 0) {
            originalTryTerminate(true, true);
        } else if (!isOld && living == 0) {
            ((RewrittenPatch) (Object) this).originalTryTerminate(true, true);
        }
        return true;
    }

    /** Gives 0 unless the pool is stopping, and 2 if a worker still has a task. */
    @Atomic
    private int stop(boolean now, boolean enables) {
        ForkJoinPatch pool = ForkJoinPatch.of(this);
        isShut |= enables;
        isStopping |= now || isShut && pool.active == 0 && pool.tasks == null;
        if (Machine.release() == ForkJoinPatch.OLDEST) {
            getAndBitwiseOrMode((isShut ? SHUT_IN_MODE : 0) | (isStopping ? STOPPING : 0));
        } else if (Machine.release() == ForkJoinPatch.MIDDLE) {
            getAndBitwiseOrRunState((isShut ? 1 : 0) | (isStopping ? STOPPING : 0));
        } else {
            long bits = (isShut ? 2 : 0) | (isStopping ? 1 : 0);
            ((RewrittenPatch) (Object) this).getAndBitwiseOrRunState(bits);
        }
        return !isStopping ? 0 : pool.workers > pool.resting ? 2 : 1;
    }

    @Atomic
    private ForkJoinTask<?> anyTask() {
        return ForkJoinPatch.of(this).take(ForkJoinPatch.of(this).anyExposed());
    }

    /** Where the state is a long. */
    @Patch("java.util.concurrent.ForkJoinPool")
    @Shortcut("inspectsPool")
    static final class RewrittenPatch {
        native long originalTryTerminate(boolean now, boolean enables);

        native long getAndBitwiseOrRunState(long bits);

        @Replace
        long tryTerminate(boolean now, boolean enables) {
            of(this).tryTerminate(now, enables);
            return getAndBitwiseOrRunState(0);
        }
    }
}
