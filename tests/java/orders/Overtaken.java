// violated: comes before a store that is delayed
import java.util.concurrent.atomic.AtomicInteger;

/** A load overtakes a release store. */
public class Overtaken {
    static final AtomicInteger X = new AtomicInteger();
    static final AtomicInteger Y = new AtomicInteger();
    static int sawX;
    static int sawY;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            X.lazySet(1);
            sawY = Y.get();
        });
        other.start();
        Y.set(1);
        sawX = X.get();
        other.join();
        assert sawX + sawY > 0;
    }
}
