// violates: assertion
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Removing one element after another shows a queue that is half purged. */
public class HalfPurged {
    public static void main(String[] args) {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(List.of(1, 2));
        new Thread(() -> queue.forEach(queue::remove)).start();
        assert queue.size() != 1;
    }
}
