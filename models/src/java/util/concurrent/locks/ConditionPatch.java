package java.util.concurrent.locks;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/** A condition of a lock that {@link LockPatch} has made a monitor. */
@Patch("java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject")
@Shortcut("inspectsWaiting")
final class ConditionPatch {
    private static final int WAITING = 0;
    /** It has given up, or it is behind another that was signalled, or the lock is next for it. */
    private static final int GONE = 1;
    private static final int SIGNALLED = 2;
    private static final int NEXT = 3;

    /** Null if the lock is no monitor. */
    private LockPatch.MonitorPatch monitor;
    private Waiter waiting;

    /** A thread in a list, which the lock guards. */
    static final class Waiter {
        private final Thread thread = Thread.currentThread();
        private volatile int status;
        private Waiter next;

        /** The list with this at its end. */
        Waiter after(Waiter first) {
            Waiter last = first;
            while (last != null && last.next != null) {
                last = last.next;
            }
            if (last != null) {
                last.next = this;
            }
            return first == null ? this : first;
        }

        /** The list without this. */
        Waiter outOf(Waiter first) {
            for (Waiter other = first; other != null; other = other.next) {
                if (other.next == this) {
                    other.next = next;
                }
            }
            return first == this ? next : first;
        }

        @Atomic
        boolean change(int from, int to) {
            boolean fits = status == from;
            if (fits) {
                status = to;
            }
            return fits;
        }
    }

    private native void originalSignal();

    private native void originalSignalAll();

    private native void originalAwait() throws InterruptedException;

    private native void originalAwaitUninterruptibly();

    private native long originalAwaitNanos(long nanos) throws InterruptedException;

    private native boolean originalAwait(long time, TimeUnit unit) throws InterruptedException;

    private native boolean originalAwaitUntil(Date deadline) throws InterruptedException;

    private native boolean originalHasWaiters();

    private native int originalGetWaitQueueLength();

    private native Collection<Thread> originalGetWaitingThreads();

    @Before("<init>")
    void create(Object synchroniser) {
        if (synchroniser instanceof LockPatch.MonitorPatch owner) {
            monitor = owner;
        }
    }

    @Replace
    void signal() {
        if (monitor == null) {
            originalSignal();
        } else {
            call(false);
        }
    }

    @Replace
    void signalAll() {
        if (monitor == null) {
            originalSignalAll();
        } else {
            call(true);
        }
    }

    private void call(boolean callsAll) {
        checkHeld();
        for (Waiter first = waiting; first != null; first = waiting) {
            waiting = first.next;
            first.next = null;
            Waiter ahead = monitor.signalled;
            monitor.signalled = first.after(ahead);
            if (!first.change(WAITING, ahead == null ? NEXT : SIGNALLED)) {
                monitor.signalled = first.outOf(monitor.signalled);
            } else if (!callsAll) {
                return;
            }
        }
    }

    @Replace
    boolean hasWaiters() {
        return monitor == null ? originalHasWaiters() : countWaiters(null, 1) > 0;
    }

    @Replace
    int getWaitQueueLength() {
        return monitor == null ? originalGetWaitQueueLength() : countWaiters(null, -1);
    }

    @Replace
    Collection<Thread> getWaitingThreads() {
        if (monitor == null) {
            return originalGetWaitingThreads();
        }
        Collection<Thread> threads = new ArrayList<>();
        countWaiters(threads, -1);
        return threads;
    }

    private int countWaiters(Collection<Thread> threads, int most) {
        checkHeld();
        int count = 0;
        for (Waiter waiter = waiting; waiter != null && count != most; waiter = waiter.next) {
            if (waiter.status == WAITING) {
                count++;
                if (threads != null) {
                    threads.add(waiter.thread);
                }
            }
        }
        return count;
    }

    private void checkHeld() {
        if (Machine.holds(monitor) == 0) {
            throw new IllegalMonitorStateException();
        }
    }

    @Replace
    void await() throws InterruptedException {
        if (monitor == null) {
            originalAwait();
        } else {
            pauseInterruptibly(Clock.NEVER);
        }
    }

    @Replace
    void awaitUninterruptibly() {
        if (monitor == null) {
            originalAwaitUninterruptibly();
        } else {
            pause(Clock.NEVER, false);
        }
    }

    @Replace
    boolean await(long time, TimeUnit unit) throws InterruptedException {
        return monitor == null ? originalAwait(time, unit)
                : pauseInterruptibly(unit.toNanos(time)).outcome == NEXT;
    }

    @Replace
    boolean awaitUntil(Date deadline) throws InterruptedException {
        if (monitor == null) {
            return originalAwaitUntil(deadline);
        }
        return pauseInterruptibly(Clock.nanosUntil(deadline.getTime())).outcome == NEXT;
    }

    /** A signal may come just as the time is up. */
    @Replace
    long awaitNanos(long nanos) throws InterruptedException {
        if (monitor == null) {
            return originalAwaitNanos(nanos);
        }
        Ending ending = pauseInterruptibly(nanos);
        boolean isInTime = ending.outcome == NEXT
                && (nanos >= Clock.NEVER || Timeouts.isRemainder(ending.timeLeft)
                        || Machine.choose(0, 1) == 0);
        if (isInTime) {
            return Math.max(ending.timeLeft, 0);
        }
        if (ending.outcome == NEXT) {
            Clock.reach(ending.deadline, true, false);
        }
        return nanos > 0 ? nanos - Clock.NEVER : 0;
    }

    private Ending pauseInterruptibly(long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Ending ending = pause(nanos, true);
        if (ending.outcome == WAITING) {
            throw new InterruptedException();
        }
        return ending;
    }

    private Ending pause(long nanos, boolean isInterruptible) {
        checkHeld();
        Waiter waiter = new Waiter();
        waiting = waiter.after(waiting);
        int holds = Machine.holds(monitor);
        for (int i = 0; i < holds; i++) {
            Machine.unlock(monitor);
        }
        Monitors.beforeWait(nanos < Clock.NEVER, 0);
        if (nanos == Clock.NEVER && Thread.currentThread() instanceof ForkJoinWorkerThread) {
            new Blocker(waiter, isInterruptible, this).manage();
        }
        long deadline = Timeouts.begin(nanos);
        int outcome = leave(waiter, nanos < Clock.NEVER, isInterruptible);
        if (Machine.isKnown("waitsLong") && outcome == SIGNALLED) {
            outcome = leave(waiter, true, isInterruptible);
        }
        long left = Timeouts.end(nanos, deadline, outcome == GONE);
        for (int i = Machine.holds(monitor); i < holds; i++) {
            Machine.lock(monitor);
        }
        if (outcome != NEXT) {
            waiting = waiter.outOf(waiting);
        } else if ((monitor.signalled = waiter.next) != null) {
            waiter.next.change(SIGNALLED, NEXT);
        }
        return new Ending(outcome, left, deadline);
    }

    /** The outcome is NEXT after a signal, GONE after a time-out, or WAITING if interrupted. */
    private record Ending(int outcome, long timeLeft, long deadline) {}

    /** Gives SIGNALLED if the time has run out while it waits for the lock. */
    @Atomic
    private int leave(Waiter waiter, boolean isTimed, boolean isInterruptible) {
        int status = waiter.status;
        boolean isInterrupted = isInterruptible && Thread.isInterruptPending();
        if (Machine.isKnown("waitsLong") && status != WAITING
                && (status == SIGNALLED || Machine.owner(monitor) != null)
                && Timeouts.passesIdly()) {
            return SIGNALLED;
        }
        Machine.await(status == NEXT
                || status == WAITING && (isInterrupted || isTimed && Timeouts.isDue()), this);
        if (status == NEXT) {
            Machine.lock(monitor);
            return NEXT;
        }
        waiter.status = GONE;
        return isInterrupted && Thread.interrupted() ? WAITING : GONE;
    }

    /** A wait without a time-out tells a fork-join pool, which may start a spare thread. */
    private record Blocker(Waiter waiter, boolean isInterruptible, Object condition)
            implements ForkJoinPool.ManagedBlocker {
        void manage() {
            try {
                ForkJoinPool.managedBlock(this);
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public boolean isReleasable() {
            return waiter.status != WAITING || isInterruptible && Thread.isInterruptPending();
        }

        @Atomic
        @Override
        public boolean block() {
            Machine.await(isReleasable(), condition);
            return true;
        }
    }

    /** The interface allows what the JDK's conditions never do. */
    @From({"program", "library"})
    @Patch("java.util.concurrent.locks.Condition")
    static final class SpuriousPatch {
        @Replace
        static void await(Condition self) throws InterruptedException {
            if (Thread.wakesSpuriously()) {
                self.awaitNanos(0);
            } else {
                self.await();
            }
        }
    }

    /** The bytecode compares the date with its thread's own clock, which must be before it. */
    @Patch("java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject")
    static final class DatePatch {
        @Before
        static void awaitUntil() {
            Thread.currentThread().timeWaited = 0;
        }
    }
}
