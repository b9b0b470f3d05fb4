// violates: nothing
/** A thread that cannot get its second lock gives up its first. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class BackOffFixed {
    static int transfers;

    static boolean transfer(Lock from, Lock to) {
        from.lock();
        try {
            if (!to.tryLock()) {
                return false;
            }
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
