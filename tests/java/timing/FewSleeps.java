// holds: a time-out of 5s or more
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** They do not. */
public class FewSleeps {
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
            for (int i = 0; i < 50; i++) {
                doze(100);
            }
            done.countDown();
        }).start();
        assert done.await(6, TimeUnit.SECONDS);
    }
}
