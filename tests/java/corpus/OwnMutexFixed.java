// violates: nothing
/** It uses a compare-and-set. */
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

public class OwnMutexFixed {
    static class Mutex extends AbstractQueuedSynchronizer {
        @Override
        protected boolean tryAcquire(int amount) {
            return compareAndSetState(0, 1);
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
        Thread other = new Thread(OwnMutexFixed::increment);
        other.start();
        increment();
        other.join();
        assert count == 2;
    }
}
