// violated: times out after 10s
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A thread that always sleeps again does not put a time-out off. */
public class Heartbeat {
    static void doze(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread heart = new Thread(() -> {
            while (true) {
                doze(50);
            }
        });
        heart.setDaemon(true);
        heart.start();
        assert new CountDownLatch(1).await(10, TimeUnit.SECONDS);
    }
}
