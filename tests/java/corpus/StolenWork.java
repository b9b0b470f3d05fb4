// violates: exception
/** A thief takes the last task between the owner's test and its removal. */
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

public class StolenWork {
    public static void main(String[] args) {
        BlockingDeque<Runnable> tasks = new LinkedBlockingDeque<>();
        tasks.addFirst(() -> { });
        new Thread(tasks::pollLast).start();
        if (!tasks.isEmpty()) {
            tasks.removeFirst().run();
        }
    }
}
