// violates: nothing; with --spurious-wakeups
/** The wait is in a loop. */
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class SpuriousSignalFixed {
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
            while (!isReady) {
                READY.await();
            }
            assert isReady;
        } finally {
            LOCK.unlock();
        }
    }
}
