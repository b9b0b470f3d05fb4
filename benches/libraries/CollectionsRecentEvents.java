// violates: nothing
// jars: commons-collections4.jar

import java.util.Queue;
import org.apache.commons.collections4.QueueUtils;
import org.apache.commons.collections4.queue.CircularFifoQueue;

/** Two threads add to a synchronized circular queue, which drops its oldest element. */
public class CollectionsRecentEvents {
    public static void main(String[] args) throws Exception {
        Queue<String> recent = QueueUtils.synchronizedQueue(new CircularFifoQueue<>(2));
        recent.add("boot");
        Thread other = new Thread(() -> recent.add("read"));
        other.start();
        recent.add("write");
        other.join();
        assert recent.size() == 2;
        assert recent.contains("read") && recent.contains("write");
    }
}
