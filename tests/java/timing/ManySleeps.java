// violated: times out after 6s
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Short sleeps add up to more than a long time-out. */
public class ManySleeps {
    static void doze(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
            for (int i = 0; i < 100; i++) {
                doze(100);
            }
            done.countDown();
        }).start();
        assert done.await(6, TimeUnit.SECONDS);
    }
}
