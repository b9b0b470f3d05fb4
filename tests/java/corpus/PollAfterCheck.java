// violates: exception
/** A queue that was not empty a moment ago gives null. */
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

public class PollAfterCheck {
    static final Queue<Integer> QUEUE = new ConcurrentLinkedQueue<>();
    static final AtomicInteger SUM = new AtomicInteger();

    static void consume() {
        if (!QUEUE.isEmpty()) {
            SUM.addAndGet(QUEUE.poll());
        }
    }

    public static void main(String[] args) {
        QUEUE.add(1);
        new Thread(PollAfterCheck::consume).start();
        consume();
    }
}
