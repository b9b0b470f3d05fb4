// violates: deadlock
/** Two unparks give only one permit, so a second park may never end. */
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

public class OnePermit {
    static final AtomicInteger DONE = new AtomicInteger();

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runnable work = () -> {
            DONE.incrementAndGet();
            LockSupport.unpark(main);
        };
        new Thread(work).start();
        new Thread(work).start();
        for (int i = 0; i < 2; i++) {
            LockSupport.park();
        }
    }
}
