// violates: nothing
/** The producer signals the condition that consumers wait on. */
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class WrongConditionFixed {
    private final Lock lock = new ReentrantLock();
    private final Condition notFull = lock.newCondition();
    private final Condition notEmpty = lock.newCondition();
    private boolean isFull;

    void put() {
        lock.lock();
        while (isFull) {
            notFull.awaitUninterruptibly();
        }
        isFull = true;
        notEmpty.signal();
        lock.unlock();
    }

    void take() throws InterruptedException {
        lock.lock();
        while (!isFull) {
            notEmpty.await();
        }
        isFull = false;
        notFull.signal();
        lock.unlock();
    }

    public static void main(String[] args) throws InterruptedException {
        WrongConditionFixed slot = new WrongConditionFixed();
        new Thread(() -> {
            slot.put();
            slot.put();
        }).start();
        slot.take();
        slot.take();
    }
}
