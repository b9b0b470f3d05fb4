// holds:
import java.util.concurrent.atomic.AtomicBoolean;

/** A release store publishes. */
public class Published {
    static final AtomicBoolean READY = new AtomicBoolean();
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            READY.lazySet(true);
        });
        other.start();
        while (!READY.getAcquire()) {
            Thread.onSpinWait();
        }
        assert data == 1;
    }
}
