// violates: nothing
/** The thread uses lockInterruptibly. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class UninterruptibleLockFixed {
    public static void main(String[] args) throws InterruptedException {
        Lock lock = new ReentrantLock();
        lock.lock();
        Thread worker = new Thread(() -> {
            try {
                lock.lockInterruptibly();
            } catch (InterruptedException e) {
                return;
            }
            lock.unlock();
        });
        worker.start();
        worker.interrupt();
        worker.join();
        lock.unlock();
    }
}
