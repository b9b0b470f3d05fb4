// unknown: that fails may give an old value
import java.util.concurrent.atomic.AtomicInteger;

/** The load of a releasing update that fails may overtake a volatile store. */
public class FailedUpdate {
    static final AtomicInteger X = new AtomicInteger();
    static final AtomicInteger Y = new AtomicInteger();
    static int sawX;
    static int sawY;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            X.set(1);
            sawY = Y.compareAndExchangeRelease(7, 8);
        });
        other.start();
        Y.set(1);
        sawX = X.get();
        other.join();
        assert sawX + sawY > 0;
    }
}
