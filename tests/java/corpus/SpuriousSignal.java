// violates: assertion; with --spurious-wakeups
/** A condition's wait may end without a signal. */
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class SpuriousSignal {
    static final Lock LOCK = new ReentrantLock();
    static final Condition READY = LOCK.newCondition();
    static boolean isReady;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            LOCK.lock();
            isReady = true;
            READY.signal();
            LOCK.unlock();
        }).start();
        LOCK.lock();
        try {
            if (!isReady) {
                READY.await();
            }
            assert isReady;
        } finally {
            LOCK.unlock();
        }
    }
}
