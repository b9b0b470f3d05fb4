// violates: assertion
/** A thread that signals and locks again may get in ahead of the one that it woke. */
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class Barging {
    static final ReentrantLock LOCK = new ReentrantLock(false);
    static final Condition TURN = LOCK.newCondition();
    static boolean hasResumed;

    public static void main(String[] args) {
        LOCK.lock();
        new Thread(() -> {
            LOCK.lock();
            TURN.signal();
            LOCK.unlock();
            LOCK.lock();
            boolean isSecond = hasResumed;
            LOCK.unlock();
            assert isSecond;
        }).start();
        TURN.awaitUninterruptibly();
        hasResumed = true;
        LOCK.unlock();
    }
}
