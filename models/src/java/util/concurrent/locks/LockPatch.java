package java.util.concurrent.locks;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;
import java.util.concurrent.TimeUnit;

/**
 * A lock that is not fair is the monitor of its synchroniser. Its queue is left out, since any
 * thread in it could as well have come later. So it gives way where the program could see that.
 */
@Patch("java.util.concurrent.locks.ReentrantLock")
@Shortcut("inspectsWaiting")
public final class LockPatch {
    private Object sync;

    private native void originalLock();

    private native void originalLockInterruptibly() throws InterruptedException;

    private native boolean originalTryLock();

    private native boolean originalTryLock(long time, TimeUnit unit) throws InterruptedException;

    private native void originalUnlock();

    private native void originalNew(boolean isFair);

    public static Object monitorOf(Object lock) {
        return ((LockPatch) lock).sync;
    }

    @Replace("<init>")
    void create() {
        create(false);
    }

    @Replace("<init>")
    void create(boolean isFair) {
        originalNew(isFair);
        if (!isFair) {
            ((MonitorPatch) sync).lock = this;
        }
    }

    @Replace
    void lock() {
        if (sync instanceof ReentrantLock.NonfairSync) {
            Monitors.beforeQueuing(sync);
            Machine.lock(sync);
        } else {
            originalLock();
        }
    }

    @Replace
    void lockInterruptibly() throws InterruptedException {
        Monitors.beforeQueuing(sync);
        if (!(sync instanceof ReentrantLock.NonfairSync)) {
            originalLockInterruptibly();
        } else if (!Machine.isKnown("mayInterrupt")) {
            Machine.lock(sync);
        } else if (Thread.interrupted() || !take(false) && Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Replace
    boolean tryLock() {
        return sync instanceof ReentrantLock.NonfairSync ? take(true) : originalTryLock();
    }

    @Replace
    boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return sync instanceof ReentrantLock.NonfairSync
                ? lockWithin(unit.toNanos(time)) : originalTryLock(time, unit);
    }

    private boolean lockWithin(long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long deadline = Timeouts.begin(nanos);
        boolean isTaken = take(nanos < Clock.NEVER);
        boolean isInterrupted = !isTaken && nanos > 0 && Thread.interrupted();
        Timeouts.end(nanos, deadline, !isTaken && !isInterrupted);
        if (isInterrupted) {
            throw new InterruptedException();
        }
        return isTaken;
    }

    @Atomic
    private boolean take(boolean mayGiveUp) {
        Thread owner = Machine.owner(sync);
        boolean isFree = owner == null || owner == Thread.currentThread();
        Machine.blame(owner, false);
        Machine.await(isFree || Thread.isInterruptPending() || mayGiveUp && Timeouts.isDue(), this);
        if (isFree) {
            Machine.lock(sync);
        }
        return isFree;
    }

    @Replace
    void unlock() {
        if (!(sync instanceof ReentrantLock.NonfairSync)) {
            originalUnlock();
        } else if (Machine.holds(sync) == 0) {
            throw new IllegalMonitorStateException();
        } else {
            Machine.unlock(sync);
        }
    }

    /** Who has the lock. */
    @Patch("java.util.concurrent.locks.ReentrantLock$Sync")
    @Shortcut("inspectsWaiting")
    static final class OwnerPatch {
        private native boolean originalIsHeldExclusively();

        private native int originalGetHoldCount();

        private native Thread originalGetOwner();

        private native boolean originalIsLocked();

        private boolean isMonitor() {
            return (Object) this instanceof ReentrantLock.NonfairSync;
        }

        @Replace
        boolean isHeldExclusively() {
            return isMonitor() ? Machine.holds(this) > 0 : originalIsHeldExclusively();
        }

        @Replace
        int getHoldCount() {
            return isMonitor() ? Machine.holds(this) : originalGetHoldCount();
        }

        @Replace
        Thread getOwner() {
            return isMonitor() ? Machine.owner(this) : originalGetOwner();
        }

        @Replace
        boolean isLocked() {
            return isMonitor() ? Machine.owner(this) != null : originalIsLocked();
        }
    }

    /** What shows the queue. The JDK calls none of these for its own ends. */
    @Patch({"java.util.concurrent.locks.ReentrantLock", "java.util.concurrent.locks.LockSupport",
        "java.util.concurrent.locks.ReentrantReadWriteLock", "java.util.concurrent.Semaphore"})
    static final class InspectionPatch {
        @Before({"hasQueuedThreads", "hasQueuedThread", "getQueueLength", "getQueuedThreads",
            "getQueuedReaderThreads", "getQueuedWriterThreads", "getBlocker"})
        static void inspect() {
            Machine.makeKnown("inspectsWaiting");
        }
    }

    /** What shows the permit and the interrupt flag, which a thread in the queue uses. */
    @From({"program", "library"})
    @Patch({"java.util.concurrent.locks.LockSupport", "java.lang.Thread", "sun.misc.Unsafe"})
    static final class WaiterPatch {
        @Before({"park", "getState"})
        static void inspect() {
            Machine.makeKnown("inspectsWaiting");
        }

        @Before
        static void isInterrupted(Thread self) {
            if (Machine.isKnown("mayInterrupt") && self != Thread.currentThread()) {
                Monitors.inspectWaiting();
            }
        }
    }

    /** A trace shows the lock, and not its synchroniser. */
    @Label("{lock}")
    @Patch("java.util.concurrent.locks.ReentrantLock$NonfairSync")
    static final class MonitorPatch {
        Object lock;
        /** The signalled threads, which get the lock in this order. */
        ConditionPatch.Waiter signalled;
    }
}
