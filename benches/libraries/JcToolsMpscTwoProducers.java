// violates: nothing
// jars: jctools-core.jar

import java.util.ArrayList;
import java.util.List;
import org.jctools.queues.MpscArrayQueue;

/** Two producers offer to a multi-producer queue, and both jobs are drained from it. */
public class JcToolsMpscTwoProducers {
    public static void main(String[] args) throws Exception {
        MpscArrayQueue<String> jobs = new MpscArrayQueue<>(4);
        Thread other = new Thread(() -> jobs.offer("index"));
        other.start();
        jobs.offer("mail");
        other.join();
        List<String> drained = new ArrayList<>();
        jobs.drain(drained::add);
        assert drained.size() == 2;
        assert drained.contains("index") && drained.contains("mail");
    }
}
