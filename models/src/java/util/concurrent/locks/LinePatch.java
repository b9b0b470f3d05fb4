package java.util.concurrent.locks;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;

/**
 * The queue of a semaphore, a latch, a read-write lock, a fair lock or a pool's worker, of which
 * each use is one step. What they try and release is their own code. See {@link SynchroniserPatch}.
 */
@Patch("java.util.concurrent.locks.AbstractOwnableSynchronizer")
final class LinePatch {
    /** What acquiring gives, and what a turn that is in vain does. */
    private static final int INTERRUPTED = -1;
    private static final int TIMED_OUT = 0;
    private static final int ACQUIRED = 1;
    private static final int AGAIN = 2;

    volatile Place line;
    /** Conditions move their waiters to the JDK's queue, so then all threads use that. */
    volatile boolean hasConditions;
    /** Whether the first in line has been woken. */
    private volatile boolean isCalled;
    private Thread exclusiveOwnerThread;

    record Place(Thread thread, boolean isShared, Place next) {
        static Place append(Place line, Place last) {
            return line == null ? last
                    : new Place(line.thread, line.isShared, append(line.next, last));
        }

        Place without(Thread gone) {
            return thread == gone ? next : new Place(thread, isShared, next.without(gone));
        }
    }

    static LinePatch of(Object synchroniser) {
        return (LinePatch) synchroniser;
    }

    /** Whether its methods are the JDK's, and so call none of the user's code. */
    boolean isPlain() {
        Object self = this;
        return self instanceof SemaphorePatch || self instanceof LatchPatch
                || self instanceof WorkerPatch || self instanceof ReentrantLock.FairSync
                || self instanceof ReentrantReadWriteLock.Sync;
    }

    /** Gives false if the JDK's queue is the one to use. A latch lets all pass, in any order. */
    boolean joins(boolean isShared) {
        return isPlain() && ((Object) this instanceof LatchPatch || enqueue(isShared));
    }

    @Atomic
    private boolean enqueue(boolean isShared) {
        if (!hasConditions) {
            isCalled |= line == null;
            line = Place.append(line, new Place(Thread.currentThread(), isShared, null));
        }
        return !hasConditions;
    }

    void call() {
        isCalled = line != null;
    }

    /** The time is that of the thread's own clock. */
    int acquire(long amount, boolean isInterruptible, boolean isTimed, long time) {
        long nanos = isTimed ? time - Thread.currentThread().timeWaited : Clock.NEVER;
        long deadline = Timeouts.begin(nanos);
        Monitors.beforeWait(nanos < Clock.NEVER, 0);
        int outcome;
        do {
            outcome = (Object) this instanceof LatchPatch latch
                    ? latch.pass(nanos < Clock.NEVER)
                    : takeTurn(amount, isInterruptible, nanos < Clock.NEVER);
        } while (outcome == AGAIN);
        Timeouts.end(nanos, deadline, outcome == TIMED_OUT);
        return outcome;
    }

    @Atomic
    private int takeTurn(long amount, boolean isInterruptible, boolean isTimed) {
        Place first = line;
        boolean isFirst = first.thread == Thread.currentThread();
        boolean isInterrupted = isInterruptible && Thread.isInterruptPending();
        Machine.blame(exclusiveOwnerThread, false);
        Machine.await(isFirst && isCalled || isInterrupted || isTimed && Timeouts.isDue(), this);
        if (!isFirst || !isCalled || isInterrupted && Machine.choose(0, 1) == 1) {
            line = first.without(Thread.currentThread());
            isCalled = isFirst ? line != null : isCalled;
            return isInterrupted && Thread.interrupted() ? INTERRUPTED : TIMED_OUT;
        }
        isCalled = false;
        if (!tries(amount, first.isShared)) {
            return AGAIN;
        }
        line = first.next;
        isCalled = first.isShared && line != null && line.isShared;
        return ACQUIRED;
    }

    private boolean tries(long amount, boolean isShared) {
        if ((Object) this instanceof AbstractQueuedSynchronizer narrow) {
            return isShared
                    ? narrow.tryAcquireShared((int) amount) >= 0 : narrow.tryAcquire((int) amount);
        }
        AbstractQueuedLongSynchronizer wide = (AbstractQueuedLongSynchronizer) (Object) this;
        return isShared ? wide.tryAcquireShared(amount) >= 0 : wide.tryAcquire(amount);
    }

    /** Only named. */
    @Patch("java.util.concurrent.Semaphore$Sync")
    static final class SemaphorePatch {}

    /** Only named. */
    @Patch("java.util.concurrent.ThreadPoolExecutor$Worker")
    static final class WorkerPatch {}

    /** Every wait for it can be interrupted. */
    @Patch("java.util.concurrent.CountDownLatch$Sync")
    static final class LatchPatch {
        private native int getCount();

        @Atomic
        int pass(boolean isTimed) {
            boolean isOpen = getCount() == 0;
            Machine.await(isOpen || Thread.isInterruptPending() || isTimed && Timeouts.isDue(),
                    this);
            return isOpen ? ACQUIRED : Thread.interrupted() ? INTERRUPTED : TIMED_OUT;
        }
    }
}
