// violated: OpaqueFlag.data is written by Thread-0 and then read by main
import java.util.concurrent.atomic.AtomicBoolean;

/** An opaque one does not. */
public class OpaqueFlag {
    static final AtomicBoolean READY = new AtomicBoolean();
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            READY.setOpaque(true);
        });
        other.start();
        if (READY.get()) {
            System.out.println(data);
        }
    }
}
