// violates: nothing
/** The consumer waits until both jobs are in. */
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;

public class EarlyPriorityFixed {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> jobs = new PriorityBlockingQueue<>();
        Thread producer = new Thread(() -> {
            jobs.add(2);
            jobs.add(1);
        });
        producer.start();
        producer.join();
        assert jobs.take() == 1;
    }
}
