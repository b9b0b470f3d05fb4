import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Goes on for ever: one thread spins, and the other waits anew after each long time-out. */
public final class Patient {
    static volatile boolean isStopped;

    private Patient() {}

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
            while (!isStopped) {
                Thread.onSpinWait();
            }
            done.countDown();
        }).start();
        while (!done.await(1, TimeUnit.MINUTES)) {
            Thread.onSpinWait();
        }
    }
}
