// violates: nothing
/** The owner tests and removes in one call. */
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

public class StolenWorkFixed {
    public static void main(String[] args) {
        BlockingDeque<Runnable> tasks = new LinkedBlockingDeque<>();
        tasks.addFirst(() -> { });
        new Thread(tasks::pollLast).start();
        Runnable task = tasks.pollFirst();
        if (task != null) {
            task.run();
        }
    }
}
