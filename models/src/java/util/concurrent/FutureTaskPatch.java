package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/** Those who wait for a task watch its state, so its stack of waiters stays empty. */
@Patch("java.util.concurrent.FutureTask")
@Shortcut("inspectsWaiting")
final class FutureTaskPatch {
    private static final int NEW = 0;
    private static final int NORMAL = 2;
    private static final int EXCEPTIONAL = 3;
    private static final int INTERRUPTING = 5;

    private volatile int state;
    private volatile Thread runner;
    private Callable<?> callable;
    private Object outcome;
    /** Stands for the runner, which would tell the workers of a pool apart. */
    private boolean isClaimed;

    private native void handlePossibleCancellationInterrupt(int state);

    /** For the methods that a subclass may override. */
    private FutureTask<Object> self() {
        @SuppressWarnings("unchecked")
        FutureTask<Object> self = (FutureTask<Object>) (Object) this;
        return self;
    }

    /** A task that is cancelled between the claim and the call may leave an interrupt behind. */
    @Replace
    void run() {
        // Only a cancellation or a subclass can tell the steps after the claim apart.
        if (!Machine.isKnown("cancelsTasks") && self().getClass() == FutureTask.class) {
            Callable<?> work = claimWork();
            if (work != null) {
                call(work);
            }
            return;
        }
        if (!claim()) {
            return;
        }
        try {
            Callable<?> work = work();
            if (work != null) {
                call(work);
            }
        } finally {
            int last = release();
            if (last >= INTERRUPTING) {
                handlePossibleCancellationInterrupt(last);
            }
        }
    }

    private void call(Callable<?> work) {
        Object result;
        try {
            result = work.call();
        } catch (Throwable thrown) {
            self().setException(thrown);
            return;
        }
        self().set(result);
    }

    @Atomic
    private boolean claim() {
        boolean isFree = state == NEW && runner == null;
        if (isFree) {
            runner = Thread.currentThread();
        }
        return isFree;
    }

    @Atomic
    private Callable<?> claimWork() {
        Callable<?> work = isClaimed ? null : callable;
        isClaimed = true;
        return work;
    }

    @Atomic
    private Callable<?> work() {
        return state == NEW ? callable : null;
    }

    @Atomic
    private int release() {
        runner = null;
        return state;
    }

    @Replace
    void set(Object value) {
        if (settle(value, NORMAL)) {
            self().done();
        }
    }

    @Replace
    void setException(Throwable thrown) {
        if (settle(thrown, EXCEPTIONAL)) {
            self().done();
        }
    }

    @Atomic
    private boolean settle(Object value, int end) {
        if (state != NEW) {
            return false;
        }
        outcome = value;
        callable = null;
        state = end;
        return true;
    }

    /** The caller has just seen it unfinished. An interrupt that comes after the end may count. */
    @Replace
    int awaitDone(boolean isTimed, long nanos) throws InterruptedException {
        long limit = isTimed ? nanos : Clock.NEVER;
        long deadline = Timeouts.begin(limit);
        Monitors.beforeWait(limit < Clock.NEVER, 0);
        int seen = watch(limit < Clock.NEVER);
        Timeouts.end(limit, deadline, seen == NEW);
        if (seen < 0) {
            throw new InterruptedException();
        }
        return seen;
    }

    @Atomic
    private int watch(boolean isTimed) {
        boolean isInterrupted = Thread.isInterruptPending();
        Machine.await(state != NEW || isInterrupted || isTimed && Timeouts.isDue(), this);
        boolean givesUp = isInterrupted && (state == NEW || Machine.choose(0, 1) == 1);
        return givesUp && Thread.interrupted() ? -1 : state;
    }
}
