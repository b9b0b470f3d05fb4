// violates: nothing
/** The thread parks only while there is something to wait for. */
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

public class OnePermitFixed {
    static final AtomicInteger DONE = new AtomicInteger();

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runnable work = () -> {
            DONE.incrementAndGet();
            LockSupport.unpark(main);
        };
        new Thread(work).start();
        new Thread(work).start();
        while (DONE.get() < 2) {
            LockSupport.park();
        }
    }
}
