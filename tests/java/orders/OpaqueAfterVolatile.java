// unknown: may overtake an earlier load or volatile store
import java.util.concurrent.atomic.AtomicInteger;

/** On ARM each opaque store may land before the volatile store that precedes it. */
public class OpaqueAfterVolatile {
    static final AtomicInteger X = new AtomicInteger();
    static final AtomicInteger Y = new AtomicInteger();

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            X.set(1);
            Y.setOpaque(2);
        });
        other.start();
        Y.set(1);
        X.setOpaque(2);
        other.join();
        assert X.get() + Y.get() > 2;
    }
}
