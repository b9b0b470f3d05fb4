package java.util.concurrent.locks;

import basl.concurrent.Line;
import basl.concurrent.Waiter;
import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;
import java.util.Date;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** A condition of any exclusive lock. Signals go to the thread that has waited longest. */
@Label("Condition of {lock}")
class ConditionQueue implements Condition {
    private static final int WOKEN = 0;
    private static final int EXPIRED = 1;
    private static final int INTERRUPTED = 2;
    private static final long DAY_NANOS = 86_400_000_000_000L;

    private final Exclusive lock;
    private final Line line = new Line();

    ConditionQueue(Exclusive lock) {
        this.lock = lock;
    }

    /** The waiters of a condition, as the holder of its lock may see them. */
    static Line waiters(Condition condition, Exclusive lock) {
        Objects.requireNonNull(condition);
        if (!(condition instanceof ConditionQueue queue) || queue.lock != lock) {
            throw new IllegalArgumentException("Not owner");
        }
        queue.checkHeld();
        return queue.line;
    }

    private void checkHeld() {
        if (!lock.isHeld()) {
            throw new IllegalMonitorStateException();
        }
    }

    @Override
    public final void await() throws InterruptedException {
        pauseInterruptibly(false);
    }

    @Override
    public final boolean await(long time, TimeUnit unit) throws InterruptedException {
        return pauseInterruptibly(Waits.canExpire(time, unit));
    }

    /** There is no clock, so the result is an end of the range that means late, or in time. */
    @Override
    public final long awaitNanos(long nanos) throws InterruptedException {
        boolean isTimed = nanos < Long.MAX_VALUE;
        boolean isWoken = pauseInterruptibly(isTimed);
        if (!isTimed) {
            // Passed in again, it must still mean no time-out.
            return nanos;
        }
        return switch (Machine.choose(0, isWoken && nanos > 0 ? 3 : 1)) {
            case 0 -> -DAY_NANOS;
            case 1 -> 0;
            case 2 -> 1;
            default -> nanos;
        };
    }

    @Override
    public final boolean awaitUntil(Date deadline) throws InterruptedException {
        Objects.requireNonNull(deadline);
        return pauseInterruptibly(true);
    }

    @Override
    public final void awaitUninterruptibly() {
        pause(false, false);
    }

    private boolean pauseInterruptibly(boolean isTimed) throws InterruptedException {
        Waits.checkInterrupt();
        int outcome = pause(isTimed, true);
        if (outcome == INTERRUPTED) {
            Waits.checkInterrupt();
        }
        return outcome == WOKEN;
    }

    private int pause(boolean isTimed, boolean isInterruptible) {
        checkHeld();
        Waiter waiter = line.add(new Waiter(0));
        int holds = lock.releaseAll();
        int outcome = leave(waiter, isTimed, isInterruptible, Thread.wakesSpuriously());
        lock.reacquire(waiter, holds);
        Waits.riskPermit();
        return outcome;
    }

    @Atomic
    private int leave(Waiter waiter, boolean isTimed, boolean isInterruptible, boolean isSpurious) {
        boolean isInterrupted = isInterruptible && Thread.isInterruptPending();
        Machine.await(waiter.isCalled || isTimed || isInterrupted || isSpurious, this);
        if (waiter.isCalled) {
            return WOKEN;
        }
        call(waiter);
        if (isInterrupted) {
            return INTERRUPTED;
        }
        return isSpurious ? WOKEN : EXPIRED;
    }

    @Override
    public final void signal() {
        checkHeld();
        callFirst();
    }

    @Override
    public final void signalAll() {
        checkHeld();
        callEvery();
    }

    @Atomic
    private void callFirst() {
        if (!line.isEmpty()) {
            call(line.first());
        }
    }

    @Atomic
    private void callEvery() {
        while (!line.isEmpty()) {
            call(line.first());
        }
    }

    private void call(Waiter waiter) {
        line.remove(waiter);
        waiter.isCalled = true;
        lock.readmit(waiter);
    }
}
