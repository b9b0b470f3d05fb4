// violated: OpaqueLook.data is written
import java.util.concurrent.atomic.AtomicBoolean;

/** Nor does an opaque load acquire. */
public class OpaqueLook {
    static final AtomicBoolean READY = new AtomicBoolean();
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            READY.set(true);
        });
        other.start();
        if (READY.getOpaque()) {
            data++;
        }
    }
}
