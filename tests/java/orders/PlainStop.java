// violated: race
import java.util.concurrent.atomic.AtomicBoolean;

/** A plain one may never be. */
public class PlainStop {
    static final AtomicBoolean STOP = new AtomicBoolean();

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            while (!STOP.getPlain()) {
                Thread.onSpinWait();
            }
        });
        other.start();
        STOP.set(true);
    }
}
