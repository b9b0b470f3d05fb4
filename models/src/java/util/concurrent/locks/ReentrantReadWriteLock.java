package java.util.concurrent.locks;

import basl.concurrent.Waits;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** A lock for many readers or one writer. A writer that is first in line keeps new readers out. */
public class ReentrantReadWriteLock implements ReadWriteLock, Serializable {
    private final ReadWriteHolds holds;
    private final ReadLock readLock;
    private final WriteLock writeLock;

    public ReentrantReadWriteLock() {
        this(false);
    }

    public ReentrantReadWriteLock(boolean isFair) {
        holds = new ReadWriteHolds(this, isFair);
        readLock = new ReadLock(this);
        writeLock = new WriteLock(this);
    }

    /** What the two halves do alike. */
    abstract static class Half implements Lock, Serializable {
        final ReadWriteHolds holds;
        private final int request;

        Half(ReentrantReadWriteLock lock, int request) {
            holds = lock.holds;
            this.request = request;
        }

        @Override
        public void lock() {
            holds.acquire(request);
        }

        @Override
        public void lockInterruptibly() throws InterruptedException {
            holds.acquireInterruptibly(request, false);
        }

        @Override
        public boolean tryLock() {
            return holds.seize(request);
        }

        @Override
        public boolean tryLock(long timeout, TimeUnit unit) throws InterruptedException {
            return holds.acquireInterruptibly(request, Waits.canExpire(timeout, unit));
        }
    }

    /** The shared half. */
    public static class ReadLock extends Half {
        protected ReadLock(ReentrantReadWriteLock lock) {
            super(lock, ReadWriteHolds.READ);
        }

        @Override
        public void unlock() {
            if (!holds.releaseRead()) {
                throw new IllegalMonitorStateException(
                        "attempt to unlock read lock, not locked by current thread");
            }
        }

        @Override
        public Condition newCondition() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String toString() {
            return super.toString() + "[Read locks = " + holds.countReads(false) + "]";
        }
    }

    /** The exclusive half. */
    public static class WriteLock extends Half {
        protected WriteLock(ReentrantReadWriteLock lock) {
            super(lock, ReadWriteHolds.WRITE);
        }

        @Override
        public void unlock() {
            if (!holds.releaseWrite()) {
                throw new IllegalMonitorStateException();
            }
        }

        @Override
        public Condition newCondition() {
            return new ConditionQueue(holds);
        }

        public boolean isHeldByCurrentThread() {
            return holds.isHeld();
        }

        public int getHoldCount() {
            return holds.countWrites(true);
        }

        @Override
        public String toString() {
            Thread owner = holds.writer();
            String state = owner == null ? "Unlocked" : "Locked by thread " + owner.getName();
            return super.toString() + "[" + state + "]";
        }
    }

    @Override
    public ReadLock readLock() {
        return readLock;
    }

    @Override
    public WriteLock writeLock() {
        return writeLock;
    }

    public final boolean isFair() {
        return holds.isFair;
    }

    protected Thread getOwner() {
        return holds.writer();
    }

    public int getReadLockCount() {
        return holds.countReads(false);
    }

    public int getReadHoldCount() {
        return holds.countReads(true);
    }

    public boolean isWriteLocked() {
        return holds.writer() != null;
    }

    public boolean isWriteLockedByCurrentThread() {
        return holds.isHeld();
    }

    public int getWriteHoldCount() {
        return holds.countWrites(true);
    }

    public final boolean hasQueuedThreads() {
        return !holds.line.isEmpty();
    }

    public final boolean hasQueuedThread(Thread thread) {
        return holds.line.contains(thread);
    }

    public final int getQueueLength() {
        return holds.line.size();
    }

    public boolean hasWaiters(Condition condition) {
        return !ConditionQueue.waiters(condition, holds).isEmpty();
    }

    public int getWaitQueueLength(Condition condition) {
        return ConditionQueue.waiters(condition, holds).size();
    }

    @Override
    public String toString() {
        return super.toString() + "[Write locks = " + holds.countWrites(false)
                + ", Read locks = " + holds.countReads(false) + "]";
    }
}
