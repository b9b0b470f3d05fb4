// violates: deadlock
/** A reader asks for the write lock, and waits for itself. */
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class LockUpgrade {
    static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    static int cached;

    static void refresh() {
        LOCK.readLock().lock();
        LOCK.writeLock().lock();
        cached = 42;
        LOCK.writeLock().unlock();
        assert cached == 42;
        LOCK.readLock().unlock();
    }

    public static void main(String[] args) {
        new Thread(LockUpgrade::refresh).start();
        refresh();
    }
}
