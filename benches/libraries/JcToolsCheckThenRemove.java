// violates: exception
// jars: jctools-core.jar

import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jctools.queues.MpmcArrayQueue;

/** Two consumers check that a queue is not empty and then remove its only job. */
public class JcToolsCheckThenRemove {
    static void work(Queue<Integer> jobs, AtomicInteger total) {
        if (!jobs.isEmpty()) {
            total.addAndGet(jobs.remove());
        }
    }

    public static void main(String[] args) throws Exception {
        Queue<Integer> jobs = new MpmcArrayQueue<>(4);
        AtomicInteger total = new AtomicInteger();
        jobs.offer(5);
        Thread other = new Thread(() -> work(jobs, total));
        other.start();
        work(jobs, total);
        other.join();
        assert total.get() == 5;
    }
}
