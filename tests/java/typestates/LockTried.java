// --check Locks
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LockTried {
    public static void main(String[] args) throws Exception {
        Lock left = new ReentrantLock(); // violation
        if (left.tryLock()) {
            left.unlock();
        }
        left.lock();
        Lock ignored = new ReentrantLock(); // violation
        ignored.tryLock(1, TimeUnit.SECONDS);
        Lock busy = new ReentrantLock();
        Thread other = new Thread(() -> {
            boolean isTaken = busy.tryLock();
            if (isTaken) {
                busy.unlock();
            }
        });
        busy.lock();
        other.start();
        other.join();
        busy.unlock();
    }
}
