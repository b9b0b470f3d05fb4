// violates: nothing
/** An AtomicLong is read in one step. */
import java.util.concurrent.atomic.AtomicLong;

public class AdderSnapshotFixed {
    public static void main(String[] args) {
        AtomicLong inFlight = new AtomicLong();
        new Thread(() -> {
            inFlight.incrementAndGet();
            inFlight.decrementAndGet();
        }).start();
        assert inFlight.longValue() >= 0;
    }
}
