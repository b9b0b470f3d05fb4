// violates: assertion
/** A shorter delay does not put a task first if it is scheduled later. */
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

public class ScheduledOrder {
    static boolean isOpen;

    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Future<Boolean> wasOpen = timer.schedule(() -> isOpen, 2, TimeUnit.MILLISECONDS);
        timer.schedule(() -> isOpen = true, 1, TimeUnit.MILLISECONDS);
        timer.shutdown();
        assert wasOpen.get();
    }
}
