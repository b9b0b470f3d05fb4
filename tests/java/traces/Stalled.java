import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

public class Stalled {
    public static void main(String[] args) throws InterruptedException {
        var lock = new ReentrantLock();
        var ready = new CountDownLatch(1);
        lock.lock();
        new Thread(() -> {
            lock.lock();
            ready.countDown();
            lock.unlock();
        }).start();
        ready.await();
        lock.unlock();
    }
}
