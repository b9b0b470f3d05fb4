// violates: nothing
/** The result of the poll is what is tested. */
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

public class PollAfterCheckFixed {
    static final Queue<Integer> QUEUE = new ConcurrentLinkedQueue<>();
    static final AtomicInteger SUM = new AtomicInteger();

    static void consume() {
        Integer item = QUEUE.poll();
        if (item != null) {
            SUM.addAndGet(item);
        }
    }

    public static void main(String[] args) {
        QUEUE.add(1);
        new Thread(PollAfterCheckFixed::consume).start();
        consume();
    }
}
