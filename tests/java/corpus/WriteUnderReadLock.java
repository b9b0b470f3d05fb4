// violates: assertion race
/** Two threads change a count under the read lock. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class WriteUnderReadLock {
    static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    static int hits;

    static void hit() {
        Lock lock = LOCK.readLock();
        lock.lock();
        hits++;
        lock.unlock();
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(WriteUnderReadLock::hit);
        other.start();
        hit();
        other.join();
        assert hits == 2;
    }
}
