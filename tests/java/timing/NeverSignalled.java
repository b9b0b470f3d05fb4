// violated: deadlock
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A deadlock that follows a time-out is found. */
public class NeverSignalled {
    static void doze(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        new Thread(() -> doze(1000)).start();
        never.await(1, TimeUnit.MINUTES);
        never.await();
    }
}
