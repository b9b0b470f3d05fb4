// holds: a time-out of 5s or more
import java.util.concurrent.atomic.AtomicBoolean;

/** A delayed store arrives while time passes. */
public class Delivered {
    static void doze(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        AtomicBoolean isReady = new AtomicBoolean();
        Thread poller = new Thread(() -> {
            while (!isReady.get()) {
                doze(1000);
            }
        });
        poller.start();
        new Thread(() -> isReady.lazySet(true)).start();
        poller.join(10_000);
        assert !poller.isAlive();
    }
}
