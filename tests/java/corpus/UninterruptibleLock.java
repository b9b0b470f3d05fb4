// violates: deadlock
/** An interrupt cannot free a thread that is in lock. */
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class UninterruptibleLock {
    public static void main(String[] args) throws InterruptedException {
        Lock lock = new ReentrantLock();
        lock.lock();
        Thread worker = new Thread(() -> {
            lock.lock();
            lock.unlock();
        });
        worker.start();
        worker.interrupt();
        worker.join();
        lock.unlock();
    }
}
