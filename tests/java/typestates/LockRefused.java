// --check Locks
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LockRefused {
    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock();
        Thread.currentThread().interrupt();
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException refusal) {
            lock.unlock(); // violation
        }
    }
}
