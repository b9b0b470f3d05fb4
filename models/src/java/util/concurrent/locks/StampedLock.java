package java.util.concurrent.locks;

import basl.concurrent.Turnstile;
import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** A lock whose holds are stamps. It has no owners, so no wait for it is firm. */
public class StampedLock implements Serializable {
    private static final int WRITE = 0;
    private static final int READ = 1;
    /** A stamp counts readers below this bit, and writes from it up: odd while one goes on. */
    private static final long WRITING = 128;
    private static final long READERS = WRITING - 1;

    private final Stamps stamps = new Stamps(this);

    private static final class Stamps extends Turnstile {
        volatile long state = 2 * WRITING;

        Stamps(StampedLock lock) {
            super(lock);
        }

        @Override
        protected boolean isAvailable(int request) {
            return (state & (request == READ ? WRITING : WRITING | READERS)) == 0;
        }

        /** A reader that loses a race with another goes to the back of the line. */
        @Override
        protected boolean barges(int request) {
            return request == WRITE || (state & READERS) == 0 || Machine.choose(0, 1) == 0;
        }

        @Override
        protected void take(int request) {
            if ((state & READERS) == READERS - 1) {
                Machine.unsupported("more than 126 readers of a StampedLock");
            }
            state += request == READ ? 1 : WRITING;
        }
    }

    public StampedLock() {}

    public long writeLock() {
        stamps.acquire(WRITE);
        return stamps.state;
    }

    public long readLock() {
        stamps.acquire(READ);
        return readStamp();
    }

    private long readStamp() {
        return stamps.state & ~READERS | 1;
    }

    @Atomic
    public long tryWriteLock() {
        return stamps.seize(WRITE) ? stamps.state : 0;
    }

    @Atomic
    public long tryReadLock() {
        return stamps.seize(READ) ? readStamp() : 0;
    }

    public long tryWriteLock(long time, TimeUnit unit) throws InterruptedException {
        return stamps.acquireInterruptibly(WRITE, Waits.canExpire(time, unit)) ? stamps.state : 0;
    }

    public long tryReadLock(long time, TimeUnit unit) throws InterruptedException {
        return stamps.acquireInterruptibly(READ, Waits.canExpire(time, unit)) ? readStamp() : 0;
    }

    public long writeLockInterruptibly() throws InterruptedException {
        stamps.acquireInterruptibly(WRITE, false);
        return stamps.state;
    }

    public long readLockInterruptibly() throws InterruptedException {
        stamps.acquireInterruptibly(READ, false);
        return readStamp();
    }

    public long tryOptimisticRead() {
        long state = stamps.state;
        return isWriteLockStamp(state) ? 0 : state & ~READERS;
    }

    public boolean validate(long stamp) {
        return isCurrent(stamp);
    }

    private boolean isCurrent(long stamp) {
        return (stamp & ~READERS) == (stamps.state & ~READERS);
    }

    public void unlockWrite(long stamp) {
        if (!isWriteLockStamp(stamp) || release(stamp) == 0) {
            throw new IllegalMonitorStateException();
        }
    }

    public void unlockRead(long stamp) {
        if (!isReadLockStamp(stamp) || release(stamp) == 0) {
            throw new IllegalMonitorStateException();
        }
    }

    public void unlock(long stamp) {
        if (isWriteLockStamp(stamp)) {
            unlockWrite(stamp);
        } else {
            unlockRead(stamp);
        }
    }

    /** Gives up what a stamp holds, for an optimistic stamp, or for zero if it is not valid. */
    @Atomic
    private long release(long stamp) {
        if (!isCurrent(stamp) || isReadLockStamp(stamp) && !isReadLockStamp(stamps.state)) {
            return 0;
        }
        if (isWriteLockStamp(stamp)) {
            stamps.state += WRITING;
        } else if (isReadLockStamp(stamp)) {
            stamps.state--;
        }
        return stamps.state & ~READERS;
    }

    public long tryConvertToOptimisticRead(long stamp) {
        return release(stamp);
    }

    @Atomic
    public long tryConvertToWriteLock(long stamp) {
        if (!isCurrent(stamp) || (stamps.state & READERS) != (isReadLockStamp(stamp) ? 1 : 0)) {
            return 0;
        }
        stamps.state = stamps.state & ~READERS | WRITING;
        return stamps.state;
    }

    @Atomic
    public long tryConvertToReadLock(long stamp) {
        return release(stamp) != 0 && stamps.seize(READ) ? readStamp() : 0;
    }

    @Atomic
    public boolean tryUnlockWrite() {
        return isWriteLockStamp(stamps.state) && release(stamps.state) != 0;
    }

    @Atomic
    public boolean tryUnlockRead() {
        return isReadLockStamp(stamps.state) && release(stamps.state) != 0;
    }

    public boolean isWriteLocked() {
        return isWriteLockStamp(stamps.state);
    }

    public boolean isReadLocked() {
        return isReadLockStamp(stamps.state);
    }

    public int getReadLockCount() {
        return (int) (stamps.state & READERS);
    }

    public static boolean isWriteLockStamp(long stamp) {
        return (stamp & WRITING) != 0;
    }

    public static boolean isReadLockStamp(long stamp) {
        return (stamp & READERS) != 0;
    }

    public static boolean isLockStamp(long stamp) {
        return isWriteLockStamp(stamp) || isReadLockStamp(stamp);
    }

    public static boolean isOptimisticReadStamp(long stamp) {
        return stamp != 0 && !isLockStamp(stamp);
    }

    @Override
    public String toString() {
        long state = stamps.state;
        String held = isWriteLockStamp(state) ? "Write-locked" : "Read-locks:" + (state & READERS);
        return super.toString() + "[" + (isLockStamp(state) ? held : "Unlocked") + "]";
    }
}
