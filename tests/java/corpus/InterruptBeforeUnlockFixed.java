// violates: nothing
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The thread looks at its flag once it has the lock. */
public class InterruptBeforeUnlockFixed {
    static final Lock LOCK = new ReentrantLock();

    static void work() {
        try {
            LOCK.lockInterruptibly();
        } catch (InterruptedException cancelled) {
            return;
        }
        assert Thread.interrupted() : "not cancelled";
    }

    public static void main(String[] args) {
        Thread worker = new Thread(InterruptBeforeUnlockFixed::work);
        LOCK.lock();
        worker.start();
        worker.interrupt();
        LOCK.unlock();
    }
}
