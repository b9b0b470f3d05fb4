package java.util.concurrent.locks;

import basl.concurrent.Line;
import basl.concurrent.Waiter;
import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;
import java.io.Serializable;

/** The base of users' own synchronisers. The first in line tries again whenever it is called. */
public abstract class AbstractQueuedSynchronizer extends AbstractOwnableSynchronizer {
    /** A condition's waiters ask for zero. */
    private static final int EXCLUSIVE = 0;
    private static final int SHARED = 1;

    private final Line line = new Line();
    private final Exclusive lock = new ConditionSupport();
    private volatile int state;

    /** A condition of this synchroniser. */
    public class ConditionObject extends ConditionQueue implements Serializable {
        public ConditionObject() {
            super(AbstractQueuedSynchronizer.this.lock);
        }
    }

    @Label("synchroniser")
    private final class ConditionSupport implements Exclusive {
        @Override
        public boolean isHeld() {
            return isHeldExclusively();
        }

        @Override
        public int releaseAll() {
            int holds = state;
            if (!release(holds)) {
                Machine.unsupported("awaiting a condition of a synchroniser that stays held");
            }
            return holds;
        }

        @Override
        public void readmit(Waiter waiter) {
            waiter.isCalled = false;
            line.add(waiter);
        }

        @Override
        public void reacquire(Waiter waiter, int holds) {
            retry(waiter, holds, false, false);
        }
    }

    protected AbstractQueuedSynchronizer() {}

    protected final int getState() {
        return state;
    }

    protected final void setState(int state) {
        this.state = state;
    }

    @Atomic
    protected final boolean compareAndSetState(int expected, int update) {
        if (state != expected) {
            return false;
        }
        state = update;
        return true;
    }

    protected boolean tryAcquire(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean tryRelease(int amount) {
        throw new UnsupportedOperationException();
    }

    protected int tryAcquireShared(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean tryReleaseShared(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean isHeldExclusively() {
        throw new UnsupportedOperationException();
    }

    public final void acquire(int amount) {
        obtain(EXCLUSIVE, amount, false, false);
    }

    public final void acquireShared(int amount) {
        obtain(SHARED, amount, false, false);
    }

    public final void acquireInterruptibly(int amount) throws InterruptedException {
        obtainInterruptibly(EXCLUSIVE, amount, Long.MAX_VALUE);
    }

    public final void acquireSharedInterruptibly(int amount) throws InterruptedException {
        obtainInterruptibly(SHARED, amount, Long.MAX_VALUE);
    }

    public final boolean tryAcquireNanos(int amount, long nanos) throws InterruptedException {
        return obtainInterruptibly(EXCLUSIVE, amount, nanos);
    }

    public final boolean tryAcquireSharedNanos(int amount, long nanos) throws InterruptedException {
        return obtainInterruptibly(SHARED, amount, nanos);
    }

    private boolean obtainInterruptibly(int mode, int amount, long nanos)
            throws InterruptedException {
        Waits.checkInterrupt();
        if (nanos <= 0) {
            return attempt(mode, amount);
        }
        return Waits.conclude(obtain(mode, amount, nanos < Long.MAX_VALUE, true));
    }

    private boolean obtain(int mode, int amount, boolean isTimed, boolean isInterruptible) {
        return attempt(mode, amount)
                || retry(line.add(new Waiter(mode)), amount, isTimed, isInterruptible);
    }

    private boolean attempt(int mode, int amount) {
        return mode == SHARED ? tryAcquireShared(amount) >= 0 : tryAcquire(amount);
    }

    private boolean retry(Waiter waiter, int amount, boolean isTimed, boolean isInterruptible) {
        CommonPoolThread.beforeWait(isTimed);
        boolean isAcquired = false;
        try {
            do {
                isAcquired = line.first() == waiter && attempt(waiter.request, amount);
            } while (!isAcquired
                    && awaitCall(waiter, isTimed, isInterruptible, Thread.wakesSpuriously()));
        } finally {
            leave(waiter, isAcquired);
            Waits.riskPermit();
        }
        return isAcquired;
    }

    /** Whether to try again. */
    @Atomic
    private boolean awaitCall(
            Waiter waiter, boolean isTimed, boolean isInterruptible, boolean isSpurious) {
        boolean mayQuit = isTimed || isInterruptible && Thread.isInterruptPending();
        boolean isWoken = waiter.isCalled || isSpurious;
        Machine.await(isWoken || mayQuit, this);
        waiter.isCalled = false;
        return isWoken && (!mayQuit || Machine.choose(0, 1) == 0);
    }

    @Atomic
    private void leave(Waiter waiter, boolean isAcquired) {
        boolean wasFirst = line.first() == waiter;
        line.remove(waiter);
        Waiter next = line.first();
        if (wasFirst && next != null) {
            next.isCalled |= !isAcquired || waiter.request == SHARED && next.request == SHARED;
        }
    }

    public final boolean release(int amount) {
        return tryRelease(amount) && callFirst();
    }

    public final boolean releaseShared(int amount) {
        return tryReleaseShared(amount) && callFirst();
    }

    @Atomic
    private boolean callFirst() {
        if (!line.isEmpty()) {
            line.first().isCalled = true;
        }
        return true;
    }

    public final boolean hasQueuedThreads() {
        return !line.isEmpty();
    }

    public final Thread getFirstQueuedThread() {
        Waiter first = line.first();
        return first == null ? null : first.thread;
    }

    public final boolean hasQueuedPredecessors() {
        Thread first = getFirstQueuedThread();
        return first != null && first != Thread.currentThread();
    }

    public final boolean isQueued(Thread thread) {
        return line.contains(thread);
    }

    public final int getQueueLength() {
        return line.size();
    }

    public final boolean hasWaiters(ConditionObject condition) {
        return !ConditionQueue.waiters(condition, lock).isEmpty();
    }

    public final int getWaitQueueLength(ConditionObject condition) {
        return ConditionQueue.waiters(condition, lock).size();
    }

    @Override
    public String toString() {
        String queue = line.isEmpty() ? "empty" : "nonempty";
        return super.toString() + "[State = " + state + ", " + queue + " queue]";
    }
}
