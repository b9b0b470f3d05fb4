package java.util.concurrent;

import basl.model.Machine;
import basl.model.Patch;

/** What a fork-join worker does differently in each release. */
@Patch("java.util.concurrent.ForkJoinWorkerThread")
final class WorkerPatch {
    /** The worker from which it stole what it is running, or null. */
    Thread victim;
    /** The next worker of a pool that can be shut down. */
    Thread sibling;

    private native void resetThreadLocals();

    static WorkerPatch of(Object thread) {
        return (WorkerPatch) thread;
    }

    static void run(ForkJoinTask<?> task) {
        if (Machine.release() < ForkJoinPatch.REWRITTEN) {
            task.doExec();
        } else {
            ((TaskPatch) (Object) task).doExec();
        }
    }

    void forgetLocals() {
        if (Machine.release() < ForkJoinPatch.REWRITTEN) {
            ThreadLocalRandom.eraseThreadLocals((Thread) (Object) this);
        } else {
            resetThreadLocals();
        }
    }

    /** The permit of parking. */
    @Patch("java.lang.Thread")
    static final class PermitPatch {
        volatile boolean hasPermit;
    }

    /** It no longer gives its status. */
    @Patch("java.util.concurrent.ForkJoinTask")
    static final class TaskPatch {
        native void doExec();
    }
}
