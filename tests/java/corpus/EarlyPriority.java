// violates: assertion
/** The consumer expects the most urgent job first, though it may not have come yet. */
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;

public class EarlyPriority {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> jobs = new PriorityBlockingQueue<>();
        Thread producer = new Thread(() -> {
            jobs.add(2);
            jobs.add(1);
        });
        producer.start();
        assert jobs.take() == 1;
    }
}
