// violated: comes before a store that is delayed
import java.util.concurrent.atomic.AtomicInteger;

/** An acquiring load may overtake even a volatile store. */
public class EarlyLoad {
    static final AtomicInteger X = new AtomicInteger();
    static final AtomicInteger Y = new AtomicInteger();
    static int sawX;
    static int sawY;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            X.set(1);
            sawY = Y.getAcquire();
        });
        other.start();
        Y.set(1);
        sawX = X.get();
        other.join();
        assert sawX + sawY > 0;
    }
}
