// violates: assertion
/** The sum of a LongAdder may count a decrement and miss the increment before it. */
import java.util.concurrent.atomic.LongAdder;

public class AdderSnapshot {
    public static void main(String[] args) {
        LongAdder inFlight = new LongAdder();
        new Thread(() -> {
            inFlight.increment();
            inFlight.decrement();
        }).start();
        assert inFlight.longValue() >= 0;
    }
}
