// unknown: used for more than measuring
import java.util.concurrent.atomic.AtomicLong;

/** A stall of two seconds breaks the assertion, although neither none nor the longest does. */
public class Accumulated {
    public static void main(String[] args) throws Exception {
        long begin = System.currentTimeMillis();
        long millis = System.currentTimeMillis() - begin;
        AtomicLong total = new AtomicLong();
        total.compareAndSet(0, millis);
        assert Math.abs(total.get() - 2000) > 1000;
    }
}
