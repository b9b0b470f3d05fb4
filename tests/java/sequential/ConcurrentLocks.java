import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** Locks, conditions and permits. */
public class ConcurrentLocks {
    interface Action {
        void run() throws Exception;
    }

    /** Prints what each call gives, or the class of what it throws. */
    static void show(Callable<?>... calls) {
        for (Callable<?> call : calls) {
            try {
                System.out.print(call.call() + "; ");
            } catch (Throwable thrown) {
                System.out.print(thrown.getClass().getName() + "; ");
            }
        }
        System.out.println();
    }

    static void attempt(Action... actions) {
        for (Action action : actions) {
            show(() -> {
                action.run();
                return "returned";
            });
        }
    }

    public static void main(String[] args) throws Exception {
        reentrant(new ReentrantLock());
        reentrant(new ReentrantLock(true));
        readWrite();
        stamped();
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkNanos(1);
    }

    static void reentrant(ReentrantLock lock) throws Exception {
        Condition condition = lock.newCondition();
        show(lock::isFair, lock::isLocked, lock::tryLock, lock::getHoldCount);
        lock.lockInterruptibly();
        show(() -> lock.tryLock(1, TimeUnit.SECONDS), lock::isHeldByCurrentThread);
        show(() -> condition.await(1, TimeUnit.MILLISECONDS), lock::getHoldCount);
        show(() -> lock.hasWaiters(condition), () -> lock.getWaitQueueLength(condition));
        show(() -> lock.hasWaiters(new ReentrantLock().newCondition()));
        Thread other = new Thread(() -> show(lock::tryLock, lock::isLocked, lock::getHoldCount));
        other.start();
        other.join();
        Thread.currentThread().interrupt();
        attempt(condition::await, lock::unlock, lock::unlock, lock::unlock, lock::unlock);
        attempt(condition::signal, condition::signalAll, condition::await);
    }

    static void readWrite() {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        Lock read = lock.readLock();
        Lock write = lock.writeLock();
        show(read::tryLock, read::tryLock, write::tryLock, lock::getReadHoldCount);
        show(() -> write.tryLock(1, TimeUnit.MILLISECONDS), lock::hasQueuedThreads);
        attempt(read::unlock, read::unlock, read::unlock, write::unlock, read::newCondition);
        attempt(write::lock, write::lock);
        show(() -> write.newCondition().await(1, TimeUnit.MILLISECONDS), lock::getWriteHoldCount);
        attempt(read::lock, write::unlock, write::unlock);
        show(lock::isWriteLocked, lock::getReadLockCount, lock::isWriteLockedByCurrentThread);
    }

    static void stamped() {
        StampedLock lock = new StampedLock();
        long optimistic = lock.tryOptimisticRead();
        long read = lock.readLock();
        show(() -> lock.validate(optimistic), () -> lock.tryWriteLock() != 0, lock::isReadLocked);
        long write = lock.tryConvertToWriteLock(read);
        show(() -> lock.validate(optimistic), lock::tryOptimisticRead, lock::isWriteLocked);
        long again = lock.tryConvertToReadLock(write);
        show(lock::getReadLockCount, () -> StampedLock.isReadLockStamp(again));
        attempt(() -> lock.unlockWrite(write), () -> lock.unlock(again), () -> lock.unlock(again));
        show(lock::tryUnlockRead, lock::tryUnlockWrite, () -> lock.validate(0));
    }
}
