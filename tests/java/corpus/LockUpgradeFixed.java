// violates: nothing
/** The thread begins as a writer and downgrades. */
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class LockUpgradeFixed {
    static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    static int cached;

    static void refresh() {
        LOCK.writeLock().lock();
        cached = 42;
        LOCK.readLock().lock();
        LOCK.writeLock().unlock();
        assert cached == 42;
        LOCK.readLock().unlock();
    }

    public static void main(String[] args) {
        new Thread(LockUpgradeFixed::refresh).start();
        refresh();
    }
}
