// --check Locks
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LockPolled {
    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock();
        // No search gets past the input, so this holds by data flow.
        while (System.in.read() > 0) {
            if (!lock.tryLock()) {
                continue;
            }
            try {
                System.in.read();
            } finally {
                lock.unlock();
            }
        }
    }
}
