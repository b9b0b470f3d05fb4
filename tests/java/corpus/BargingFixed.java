// violates: nothing
/** A fair lock lets the woken thread in first. */
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class BargingFixed {
    static final ReentrantLock LOCK = new ReentrantLock(true);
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
