// violated: Refused.data is written
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A failed tryLock orders nothing, whatever else has been released. */
public class Refused {
    static final Lock LOCK = new ReentrantLock();
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            synchronized (Refused.class) {
                System.out.println();
            }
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
