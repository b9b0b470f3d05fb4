// violates: deadlock
/** An exception skips the unlock, so the lock stays with a thread that has ended. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LeakedLock {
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
            LOCK.unlock();
        } catch (IllegalArgumentException e) {
            // A bad amount is ignored.
        }
    }

    public static void main(String[] args) {
        new Thread(() -> deposit(-1)).start();
        deposit(1);
    }
}
