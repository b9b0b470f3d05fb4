import basl.Verify;
import java.util.concurrent.locks.ReentrantLock;

/** Holds: transfers between two fields under a ReentrantLock keep their total. */
public class LockedTransfers {
    private final ReentrantLock lock = new ReentrantLock();
    private int checking = 10;
    private int savings;

    void transfer() {
        lock.lock();
        try {
            if (checking > 0) {
                checking--;
                savings++;
            } else {
                checking = savings;
                savings = 0;
            }
            assert checking >= 0 && checking + savings == 10;
        } finally {
            lock.unlock();
        }
    }

    public static void main(String[] args) {
        LockedTransfers account = new LockedTransfers();
        while (Verify.choose()) {
            new Thread(account::transfer).start();
        }
    }
}
