// violates: assertion
import java.util.concurrent.locks.ReentrantLock;

/** A thread that waits for a lock clears its interrupt flag, and restores it afterwards. */
public class HiddenInterrupt {
    public static void main(String[] args) throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        Thread waiter = new Thread(lock::lock);
        lock.lock();
        waiter.start();
        waiter.interrupt();
        boolean isSet = waiter.isInterrupted();
        lock.unlock();
        assert isSet;
    }
}
