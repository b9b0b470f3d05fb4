import basl.Verify;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds: a semaphore with three permits never has more than three users. */
public class SemaphoreAdmitsThree {
    static final Semaphore PERMITS = new Semaphore(3);
    static final AtomicInteger USERS = new AtomicInteger();

    static void use() {
        PERMITS.acquireUninterruptibly();
        try {
            int users = USERS.incrementAndGet();
            assert users <= 3;
            USERS.decrementAndGet();
        } finally {
            PERMITS.release();
        }
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Thread(SemaphoreAdmitsThree::use).start();
        }
    }
}
