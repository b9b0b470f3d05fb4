// violates: nothing
/** The first reader lets go before it waits. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class QueuedWriterFixed {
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
        lock.readLock().unlock();
        reader.join();
    }
}
