// unknown: used for more than measuring
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A library reads the clock, and a stall of a second and a half breaks the assertion. */
public class Delay {
    public static void main(String[] args) throws Exception {
        ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(1);
        long left = pool.schedule(() -> 1, 10, TimeUnit.SECONDS).getDelay(TimeUnit.SECONDS);
        pool.shutdownNow();
        assert left != 8;
    }
}
