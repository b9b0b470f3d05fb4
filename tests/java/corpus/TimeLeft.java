// violates: assertion
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The time can run out between two signals. */
public class TimeLeft {
    static final Lock LOCK = new ReentrantLock();
    static final Condition CHANGED = LOCK.newCondition();
    static int stage;

    static void advance() {
        LOCK.lock();
        stage++;
        CHANGED.signal();
        LOCK.unlock();
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            advance();
            advance();
        }).start();
        LOCK.lock();
        long left = 1_000_000_000;
        while (stage < 2 && left > 0) {
            left = CHANGED.awaitNanos(left);
        }
        int seen = stage;
        LOCK.unlock();
        assert seen == 2;
    }
}
