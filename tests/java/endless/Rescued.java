import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ends: the long time-out expires while the other thread spins. */
public final class Rescued {
    static volatile boolean isStopped;

    private Rescued() {}

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            while (!isStopped) {
                Thread.onSpinWait();
            }
        }).start();
        new CountDownLatch(1).await(1, TimeUnit.MINUTES);
        isStopped = true;
    }
}
