package java.util.concurrent.locks;

import basl.concurrent.Line;
import basl.concurrent.Waiter;
import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;

/** The monitor behind a ReentrantLock, which is not the one that synchronized would take. */
@Label("{lock}")
class Mutex implements Exclusive {
    final ReentrantLock lock;

    Mutex(ReentrantLock lock) {
        this.lock = lock;
    }

    void lock() {
        Machine.lock(this);
        Waits.riskPermit();
    }

    boolean lockInterruptibly(boolean isTimed) throws InterruptedException {
        if (!isTimed && !Machine.mayInterrupt()) {
            lock();
            return true;
        }
        Waits.checkInterrupt();
        return Waits.conclude(lockOrGiveUp(isTimed));
    }

    @Atomic
    private boolean lockOrGiveUp(boolean isTimed) {
        Machine.blame(Machine.owner(this), false);
        Waits.until(isAvailable(), isTimed, this);
        return tryLock();
    }

    final boolean isAvailable() {
        Thread owner = Machine.owner(this);
        return owner == null || owner == Thread.currentThread();
    }

    @Atomic
    final boolean tryLock() {
        if (!isAvailable()) {
            return false;
        }
        Machine.lock(this);
        return true;
    }

    Line line() {
        Machine.unsupported("the queue of a lock that is not fair");
        return null;
    }

    @Override
    public final boolean isHeld() {
        return Machine.holds(this) > 0;
    }

    @Override
    public final int releaseAll() {
        int holds = Machine.holds(this);
        for (int i = 0; i < holds; i++) {
            Machine.unlock(this);
        }
        return holds;
    }

    @Override
    public void readmit(Waiter waiter) {}

    @Override
    public void reacquire(Waiter waiter, int holds) {
        for (int i = 0; i < holds; i++) {
            Machine.lock(this);
        }
    }
}
