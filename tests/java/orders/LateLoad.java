// unknown: may overtake an earlier load
import java.util.concurrent.atomic.AtomicInteger;

/** A store may be seen before an earlier opaque load is made. */
public class LateLoad {
    static final AtomicInteger X = new AtomicInteger();
    static final AtomicInteger Y = new AtomicInteger();
    static int sawX;
    static int sawY;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            sawX = X.getOpaque();
            Y.setOpaque(1);
        });
        other.start();
        sawY = Y.getOpaque();
        X.setOpaque(1);
        other.join();
        assert sawX + sawY < 2;
    }
}
