package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/**
 * The end of a {@link ForkJoinPatch}. The JDK's code sees a pool without workers, which it
 * terminates at once when it is asked to. So it is asked only when the last worker has gone.
 */
@Patch("java.util.concurrent.ForkJoinPool")
@Shortcut("inspectsPool")
final class ShutdownPatch {
    private static final int SHUT_IN_MODE = 1 << 24;
    private static final int STOPPING = 1 << 31;
    /** The pool goes on, or it stops with tasks left, with only threads left, or with nothing. */
    private static final int RUNNING = 0;
    private static final int BUSY = 1;
    private static final int IDLE = 2;
    private static final int DESERTED = 3;

    volatile boolean isShut;
    volatile boolean isStopping;
    private volatile boolean isAbrupt;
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

    /** Since JDK 21, such a task may be neither run nor cancelled. */
    void noteLateTask() {
        if (isAbrupt) {
            Machine.doubt("a task that meets shutdownNow on its way into a fork-join pool may "
                    + "never end; try --without models");
        }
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
        if (thrown != null || worker == null && !isStopping) {
            Machine.unsupported("a fork-join worker whose factory or hooks fail");
        }
        if (!isCommon()) {
            terminate(delist(worker), false);
        }
    }

    @Atomic
    private int delist(Thread worker) {
        living--;
        if (worker == null) {
            // The pool stopped before the thread was made.
            noteLateTask();
            ForkJoinPatch.of(this).workers--;
            ForkJoinPatch.of(this).resting--;
            return stop(false, false);
        }
        Thread next = WorkerPatch.of(worker).sibling;
        first = first == worker ? next : first;
        for (Thread other = first; other != null; other = WorkerPatch.of(other).sibling) {
            if (WorkerPatch.of(other).sibling == worker) {
                WorkerPatch.of(other).sibling = next;
            }
        }
        return stop(false, false);
    }

    @Replace
    boolean tryTerminate(boolean now, boolean enables) {
        return !isCommon() && terminate(stop(now, enables), now);
    }

    private boolean terminate(int stage, boolean now) {
        if (stage == BUSY) {
            abandonTasks(now);
        }
        if (stage == BUSY || stage == DESERTED) {
            finishIfDeserted();
        }
        return stage != RUNNING;
    }

    /** The older releases interrupt the others again whenever a worker ends. */
    private void abandonTasks(boolean now) {
        boolean isOld = Machine.release() < ForkJoinPatch.REWRITTEN;
        for (ForkJoinTask<?> task = anyTask(); task != null; task = anyTask()) {
            try {
                task.cancel(isOld);
            } catch (RuntimeException | Error ignored) {
                // The pool ignores it too.
            }
        }
        for (Thread other = first; other != null; other = WorkerPatch.of(other).sibling) {
            if ((isOld || now) && (other != Thread.currentThread()
                    || Machine.release() == ForkJoinPatch.OLDEST)) {
                other.interrupt();
            }
        }
    }

    @Atomic
    private void finishIfDeserted() {
        if (living > 0) {
            return;
        }
        if (Machine.release() < ForkJoinPatch.REWRITTEN) {
            originalTryTerminate(true, true);
        } else {
            ((RewrittenPatch) (Object) this).originalTryTerminate(true, true);
        }
    }

    @Atomic
    private int stop(boolean now, boolean enables) {
        ForkJoinPatch pool = ForkJoinPatch.of(this);
        isShut |= enables;
        isAbrupt |= now;
        isStopping |= now || isShut && pool.active == 0 && pool.tasks == null;
        if (Machine.release() == ForkJoinPatch.OLDEST) {
            getAndBitwiseOrMode((isShut ? SHUT_IN_MODE : 0) | (isStopping ? STOPPING : 0));
        } else if (Machine.release() == ForkJoinPatch.MIDDLE) {
            getAndBitwiseOrRunState((isShut ? 1 : 0) | (isStopping ? STOPPING : 0));
        } else {
            long bits = (isShut ? 2 : 0) | (isStopping ? 1 : 0);
            ((RewrittenPatch) (Object) this).getAndBitwiseOrRunState(bits);
        }
        if (!isStopping) {
            return RUNNING;
        }
        return pool.workers > pool.resting || pool.tasks != null ? BUSY
                : living > 0 ? IDLE : DESERTED;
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
