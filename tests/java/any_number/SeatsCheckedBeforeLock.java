import basl.Verify;
import java.util.concurrent.locks.ReentrantLock;

/** Violated: checking and booking are locked separately, so four threads book three seats. */
public class SeatsCheckedBeforeLock {
    private final ReentrantLock lock = new ReentrantLock();
    private int seats = 3;

    boolean available() {
        lock.lock();
        try {
            return seats > 0;
        } finally {
            lock.unlock();
        }
    }

    void book() {
        if (!available()) {
            return;
        }
        lock.lock();
        try {
            seats--;
            assert seats >= 0;
        } finally {
            lock.unlock();
        }
    }

    public static void main(String[] args) {
        SeatsCheckedBeforeLock coach = new SeatsCheckedBeforeLock();
        while (Verify.choose()) {
            new Thread(coach::book).start();
        }
    }
}
