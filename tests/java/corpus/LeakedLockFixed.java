// violates: nothing
/** The unlock is in a finally block. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LeakedLockFixed {
    static final Lock LOCK = new ReentrantLock();

    static void check(int amount) {
        if (amount < 0) {
            throw new IllegalArgumentException();
        }
    }

    static void deposit(int amount) {
        LOCK.lock();
        try {
            check(amount);
        } catch (IllegalArgumentException e) {
            // A bad amount is ignored.
        } finally {
            LOCK.unlock();
        }
    }

    public static void main(String[] args) {
        new Thread(() -> deposit(-1)).start();
        deposit(1);
    }
}
