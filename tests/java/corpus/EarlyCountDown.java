// violates: assertion race
/** The worker counts down before it has stored its result. */
import java.util.concurrent.CountDownLatch;

public class EarlyCountDown {
    static int result;

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
            done.countDown();
            result = 42;
        }).start();
        done.await();
        assert result == 42;
    }
}
