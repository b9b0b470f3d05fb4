// violates: deadlock
/** A reader waits for another, which is held up behind a writer that waits for the first. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class QueuedWriter {
    static void touch(Lock lock) {
        lock.lock();
        lock.unlock();
    }

    public static void main(String[] args) throws InterruptedException {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        Thread reader = new Thread(() -> touch(lock.readLock()));
        lock.readLock().lock();
        new Thread(() -> touch(lock.writeLock())).start();
        reader.start();
        reader.join();
        lock.readLock().unlock();
    }
}
