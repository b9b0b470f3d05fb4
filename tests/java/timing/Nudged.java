// violated: times out after
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Waking in vain does not begin the time anew. */
public class Nudged {
    static void doze(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Semaphore permits = new Semaphore(0);
        new Thread(() -> {
            for (int i = 0; i < 4; i++) {
                doze(3000);
                permits.release();
            }
        }).start();
        assert permits.tryAcquire(4, 10, TimeUnit.SECONDS);
    }
}
