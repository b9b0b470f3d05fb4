// violates: nothing
/** The worker counts down last. */
import java.util.concurrent.CountDownLatch;

public class EarlyCountDownFixed {
    static int result;

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
            result = 42;
            done.countDown();
        }).start();
        done.await();
        assert result == 42;
    }
}
