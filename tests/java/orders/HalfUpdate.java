// violated: HalfUpdate.data is written
import java.util.concurrent.atomic.AtomicBoolean;

/** An update that only acquires publishes nothing. */
public class HalfUpdate {
    static final AtomicBoolean READY = new AtomicBoolean();
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            READY.compareAndExchangeAcquire(false, true);
        });
        other.start();
        if (READY.get()) {
            data++;
        }
    }
}
