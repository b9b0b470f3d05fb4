import basl.Verify;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Violated: a refused thread releases a permit, so with four threads three use two permits. */
public class PermitReleasedUnheld {
    static final Semaphore PERMITS = new Semaphore(2);
    static final AtomicInteger USERS = new AtomicInteger();

    static void use() {
        try {
            if (PERMITS.tryAcquire()) {
                int users = USERS.incrementAndGet();
                assert users <= 2;
                USERS.decrementAndGet();
            }
        } finally {
            PERMITS.release();
        }
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Thread(PermitReleasedUnheld::use).start();
        }
    }
}
