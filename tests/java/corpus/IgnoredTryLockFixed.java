// violates: nothing
/** Only a thread that got the lock goes on. */
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class IgnoredTryLockFixed {
    static final Lock LOCK = new ReentrantLock();
    static int count;

    static void increment() {
        try {
            if (!LOCK.tryLock(1, TimeUnit.SECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        count++;
        LOCK.unlock();
    }

    public static void main(String[] args) {
        new Thread(IgnoredTryLockFixed::increment).start();
        increment();
    }
}
