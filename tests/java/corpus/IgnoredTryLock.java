// violates: exception race
/** The result of a timed tryLock is ignored. */
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class IgnoredTryLock {
    static final Lock LOCK = new ReentrantLock();
    static int count;

    static void increment() {
        try {
            LOCK.tryLock(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        count++;
        LOCK.unlock();
    }

    public static void main(String[] args) {
        new Thread(IgnoredTryLock::increment).start();
        increment();
    }
}
