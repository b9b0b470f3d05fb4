// violates: deadlock
/** The producer signals the condition that producers wait on. */
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class WrongCondition {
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
        notFull.signal();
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
        WrongCondition slot = new WrongCondition();
        new Thread(() -> {
            slot.put();
            slot.put();
        }).start();
        slot.take();
        slot.take();
    }
}
