// holds: a time-out of 5s or more
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A task that is an hour away does not run before it is cancelled. */
public class Reminder {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Future<?> reminder = timer.schedule(() -> { }, 1, TimeUnit.HOURS);
        assert timer.schedule(() -> 1, 10, TimeUnit.MILLISECONDS).get(1, TimeUnit.MINUTES) == 1;
        assert reminder.cancel(false);
        timer.shutdownNow();
    }
}
