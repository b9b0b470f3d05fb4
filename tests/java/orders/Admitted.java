// holds:
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** One that succeeds does. */
public class Admitted {
    static final Lock LOCK = new ReentrantLock(true);
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            LOCK.lock();
            data++;
            LOCK.unlock();
        });
        other.start();
        if (LOCK.tryLock()) {
            data++;
            LOCK.unlock();
        }
        other.join();
        assert data > 0;
    }
}
