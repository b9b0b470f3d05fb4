// unknown: plain or opaque
import java.util.concurrent.atomic.AtomicBoolean;

/** An opaque write publishes nothing. */
public class OpaqueSignal {
    static int data;

    public static void main(String[] args) {
        AtomicBoolean isReady = new AtomicBoolean();
        new Thread(() -> {
            data = 1;
            isReady.setOpaque(true);
        }).start();
        assert !isReady.getOpaque() || data == 1;
    }
}
