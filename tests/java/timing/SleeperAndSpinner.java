// violated: times out after 6s
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A spin that waits for a sleep takes as long as that. */
public class SleeperAndSpinner {
    static volatile boolean isAwake;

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
            doze(20_000);
            isAwake = true;
        }).start();
        new Thread(() -> {
            while (!isAwake) {
                Thread.onSpinWait();
            }
            done.countDown();
        }).start();
        assert done.await(6, TimeUnit.SECONDS);
    }
}
