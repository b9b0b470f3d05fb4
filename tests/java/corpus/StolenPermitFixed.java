// violates: nothing
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The thread looks again before it parks. */
public class StolenPermitFixed {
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
            if (!isReady) {
                LockSupport.park();
            }
        }
    }
}
