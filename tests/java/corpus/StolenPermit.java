// violates: deadlock
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** An unpark that comes while the thread waits for the lock is lost. */
public class StolenPermit {
    static final Lock LOCK = new ReentrantLock();
    static volatile boolean isReady;

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        new Thread(() -> {
            LOCK.lock();
            isReady = true;
            LockSupport.unpark(main);
            LOCK.unlock();
        }).start();
        while (!isReady) {
            LOCK.lock();
            LOCK.unlock();
            LockSupport.park();
        }
    }
}
