// violates: deadlock
/** A plain shutdown does not free a task that is blocked. */
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

public class BlockedAtShutdown {
    public static void main(String[] args) {
        BlockingQueue<Integer> requests = new LinkedBlockingQueue<>();
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(requests::take);
        pool.shutdown();
    }
}
