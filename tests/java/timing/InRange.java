// unknown: several tests depend
import java.time.temporal.ValueRange;

/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class InRange {
    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        assert !ValueRange.of(1000, 3000).isValidValue(millis);
    }
}
