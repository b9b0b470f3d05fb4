// violates: assertion
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** lockInterruptibly may get the lock although the interrupt came before the unlock. */
public class InterruptBeforeUnlock {
    static final Lock LOCK = new ReentrantLock();

    static void work() {
        try {
            LOCK.lockInterruptibly();
        } catch (InterruptedException cancelled) {
            return;
        }
        assert false : "not cancelled";
    }

    public static void main(String[] args) {
        Thread worker = new Thread(InterruptBeforeUnlock::work);
        LOCK.lock();
        worker.start();
        worker.interrupt();
        LOCK.unlock();
    }
}
