// --check Locks
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LockLeft {
    public static void main(String[] args) {
        Lock safe = new ReentrantLock();
        Lock left = new ReentrantLock(); // violation
        safe.lock();
        try {
            left.lock();
            if (basl.Verify.choose()) {
                return;
            }
            left.unlock();
        } finally {
            safe.unlock();
        }
    }
}
