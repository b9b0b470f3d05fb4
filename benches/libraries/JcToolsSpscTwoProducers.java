// violates: assertion
// jars: jctools-core.jar

import java.util.Queue;
import org.jctools.queues.SpscArrayQueue;

/** Two producers offer to a single-producer queue, so one job can overwrite the other. */
public class JcToolsSpscTwoProducers {
    public static void main(String[] args) throws Exception {
        Queue<String> jobs = new SpscArrayQueue<>(4);
        Thread other = new Thread(() -> jobs.offer("index"));
        other.start();
        jobs.offer("mail");
        other.join();
        String first = jobs.poll();
        String second = jobs.poll();
        assert first != null && second != null;
    }
}
