// violates: assertion race
/** A synchroniser tests and sets its state in two steps. */
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

public class OwnMutex {
    static class Mutex extends AbstractQueuedSynchronizer {
        @Override
        protected boolean tryAcquire(int amount) {
            if (getState() != 0) {
                return false;
            }
            setState(1);
            return true;
        }

        @Override
        protected boolean tryRelease(int amount) {
            setState(0);
            return true;
        }
    }

    static final Mutex MUTEX = new Mutex();
    static int count;

    static void increment() {
        MUTEX.acquire(1);
        count++;
        MUTEX.release(1);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(OwnMutex::increment);
        other.start();
        increment();
        other.join();
        assert count == 2;
    }
}
