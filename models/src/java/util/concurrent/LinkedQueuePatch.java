package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockPatch;

/**
 * Putting and taking are the JDK's offer and poll, each as one step. They still take the locks,
 * which other methods hold while they call the user's code. A waiter could as well have come later.
 */
@Patch("java.util.concurrent.LinkedBlockingQueue")
@Shortcut("inspectsWaiting")
final class LinkedQueuePatch {
    private int capacity;
    private AtomicInteger count;
    private Object putLock;
    private Object takeLock;

    private native boolean originalOffer(Object item);

    private native Object originalPoll();

    private native void originalPut(Object item) throws InterruptedException;

    private native Object originalTake() throws InterruptedException;

    /** The conditions tell a fork-join pool when its worker waits. */
    private static boolean isManaged() {
        return Thread.currentThread() instanceof ForkJoinWorkerThread;
    }

    @Replace
    @Atomic
    boolean offer(Object item) {
        return originalOffer(item);
    }

    @Replace
    @Atomic
    Object poll() {
        return originalPoll();
    }

    @Replace
    void put(Object item) throws InterruptedException {
        if (isManaged()) {
            originalPut(item);
        } else {
            transfer(Objects.requireNonNull(item), Clock.NEVER);
        }
    }

    @Replace
    boolean offer(Object item, long time, TimeUnit unit) throws InterruptedException {
        return transfer(Objects.requireNonNull(item), unit.toNanos(time)) != null;
    }

    @Replace
    Object take() throws InterruptedException {
        return isManaged() ? originalTake() : transfer(null, Clock.NEVER);
    }

    @Replace
    Object poll(long time, TimeUnit unit) throws InterruptedException {
        return transfer(null, unit.toNanos(time));
    }

    /** Puts an item, or takes one for null. Gives that item, or null after a time-out. */
    private Object transfer(Object item, long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Monitors.beforeWait(nanos < Clock.NEVER, 0);
        long deadline = Timeouts.begin(nanos);
        Object moved = move(item, nanos < Clock.NEVER);
        if (Machine.isKnown("waitsLong") && moved == takeLock) {
            moved = move(item, true);
        }
        Timeouts.end(nanos, deadline, moved == null);
        if (moved == count) {
            throw new InterruptedException();
        }
        return moved;
    }

    /**
     * No user can have the count or a lock. One stands for an interrupt, and the other for a time
     * that has run out while the lock was taken.
     */
    @Atomic
    private Object move(Object item, boolean isTimed) {
        Object lock = LockPatch.monitorOf(item == null ? takeLock : putLock);
        Thread holder = Machine.owner(lock);
        boolean isFree = holder == null || holder == Thread.currentThread();
        boolean isReady = count.get() != (item == null ? 0 : capacity);
        boolean mayGoOn = isFree && isReady || Thread.isInterruptPending();
        if (!mayGoOn && !isFree && Timeouts.passesIdly()) {
            return takeLock;
        }
        Machine.blame(isFree ? null : holder, false);
        Machine.await(mayGoOn || isFree && isTimed && Timeouts.isDue(), this);
        if (!isFree || !isReady) {
            return Thread.interrupted() ? count : null;
        }
        return item == null ? originalPoll() : originalOffer(item) ? item : null;
    }
}
