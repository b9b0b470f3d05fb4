import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** LockPatch and ConditionPatch: three threads take turns. */
public class Locks {
    static final Lock LOCK = new ReentrantLock();
    static final Condition MOVED = LOCK.newCondition();
    static int turn;

    static void work(int id) throws Exception {
        LOCK.lock();
        while (turn != id) {
            MOVED.await();
        }
        turn++;
        MOVED.signalAll();
        LOCK.unlock();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 3; i++) {
            int id = i;
            new Thread(() -> {
                try {
                    work(id);
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }).start();
        }
        work(0);
    }
}
