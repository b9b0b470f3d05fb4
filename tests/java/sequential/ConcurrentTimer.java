import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A scheduled pool, used so that every schedule prints the same. */
public class ConcurrentTimer {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        System.out.println(timer.schedule(() -> "later", 1, TimeUnit.MILLISECONDS).get());
        timer.shutdown();
    }
}
