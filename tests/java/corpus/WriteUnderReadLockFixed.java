// violates: nothing
/** They change it under the write lock. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class WriteUnderReadLockFixed {
    static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    static int hits;

    static void hit() {
        Lock lock = LOCK.writeLock();
        lock.lock();
        hits++;
        lock.unlock();
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(WriteUnderReadLockFixed::hit);
        other.start();
        hit();
        other.join();
        assert hits == 2;
    }
}
