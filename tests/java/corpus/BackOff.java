// violates: deadlock
/** Two threads take two ReentrantLocks in opposite orders. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class BackOff {
    static int transfers;

    static boolean transfer(Lock from, Lock to) {
        from.lock();
        try {
            to.lock();
            transfers++;
            to.unlock();
            return true;
        } finally {
            from.unlock();
        }
    }

    public static void main(String[] args) {
        Lock left = new ReentrantLock();
        Lock right = new ReentrantLock();
        new Thread(() -> transfer(left, right)).start();
        transfer(right, left);
    }
}
