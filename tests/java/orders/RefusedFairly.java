// violated: RefusedFairly.data is written
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Nor does that of a lock that has no shortcut. */
public class RefusedFairly {
    static final Lock LOCK = new ReentrantLock(true);
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            LOCK.lock();
        });
        other.start();
        if (!LOCK.tryLock()) {
            data++;
        } else {
            LOCK.unlock();
        }
    }
}
