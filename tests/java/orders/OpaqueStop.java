// holds:
import java.util.concurrent.atomic.AtomicBoolean;

/** An opaque flag is seen in the end. */
public class OpaqueStop {
    static final AtomicBoolean STOP = new AtomicBoolean();

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            while (!STOP.getOpaque()) {
                Thread.onSpinWait();
            }
        });
        other.start();
        STOP.setOpaque(true);
        other.join();
        assert STOP.getPlain();
    }
}
