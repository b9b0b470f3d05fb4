// violates: nothing
import java.util.concurrent.locks.ReentrantLock;

/** A thread that waits for a lock clears its interrupt flag, and restores it afterwards. */
public class HiddenInterruptFixed {
    public static void main(String[] args) throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        Thread waiter = new Thread(lock::lock);
        lock.lock();
        waiter.start();
        waiter.interrupt();
        lock.unlock();
        waiter.join();
        assert waiter.isInterrupted();
    }
}
