package java.util.concurrent.locks;

import basl.concurrent.Waits;
import basl.model.Machine;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** A lock that is a hidden monitor. */
public class ReentrantLock implements Lock, Serializable {
    private final Mutex mutex;

    public ReentrantLock() {
        mutex = new Mutex(this);
    }

    public ReentrantLock(boolean isFair) {
        mutex = isFair ? new FairMutex(this) : new Mutex(this);
    }

    @Override
    public void lock() {
        mutex.lock();
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        mutex.lockInterruptibly(false);
    }

    @Override
    public boolean tryLock() {
        return mutex.tryLock();
    }

    @Override
    public boolean tryLock(long timeout, TimeUnit unit) throws InterruptedException {
        return mutex.lockInterruptibly(Waits.canExpire(timeout, unit));
    }

    @Override
    public void unlock() {
        if (!mutex.isHeld()) {
            throw new IllegalMonitorStateException();
        }
        Machine.unlock(mutex);
    }

    @Override
    public Condition newCondition() {
        return new ConditionQueue(mutex);
    }

    public int getHoldCount() {
        return Machine.holds(mutex);
    }

    public boolean isHeldByCurrentThread() {
        return mutex.isHeld();
    }

    public boolean isLocked() {
        return Machine.owner(mutex) != null;
    }

    public final boolean isFair() {
        return mutex instanceof FairMutex;
    }

    protected Thread getOwner() {
        return Machine.owner(mutex);
    }

    public final boolean hasQueuedThreads() {
        return !mutex.line().isEmpty();
    }

    public final boolean hasQueuedThread(Thread thread) {
        return mutex.line().contains(thread);
    }

    public final int getQueueLength() {
        return mutex.line().size();
    }

    public boolean hasWaiters(Condition condition) {
        return !ConditionQueue.waiters(condition, mutex).isEmpty();
    }

    public int getWaitQueueLength(Condition condition) {
        return ConditionQueue.waiters(condition, mutex).size();
    }

    @Override
    public String toString() {
        Thread owner = Machine.owner(mutex);
        String state = owner == null ? "Unlocked" : "Locked by thread " + owner.getName();
        return super.toString() + "[" + state + "]";
    }
}
