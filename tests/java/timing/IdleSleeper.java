// holds: the clock advances
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Another sleep does not bring a scheduled task forward. */
public class IdleSleeper {
    static void doze(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        new Thread(() -> doze(3_600_000)).start();
        assert timer.schedule(() -> { }, 10, TimeUnit.MINUTES).cancel(false);
        timer.shutdownNow();
    }
}
