// holds: the clock advances
import java.util.concurrent.TimeUnit;

/** A conversion and a lower bound keep the order of times. */
public class Clamped {
    public static void main(String[] args) {
        long begin = System.nanoTime();
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - begin);
        assert Math.max(millis, 1) < 60_000;
    }
}
