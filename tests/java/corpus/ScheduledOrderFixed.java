// violates: nothing
/** The task that must be first is scheduled first. */
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

public class ScheduledOrderFixed {
    static boolean isOpen;

    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.schedule(() -> isOpen = true, 1, TimeUnit.MILLISECONDS);
        Future<Boolean> wasOpen = timer.schedule(() -> isOpen, 2, TimeUnit.MILLISECONDS);
        timer.shutdown();
        assert wasOpen.get();
    }
}
