// violates: nothing
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A linked blocking queue is locked while it removes them, and so while it is copied. */
public class HalfPurgedFixed {
    public static void main(String[] args) {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(List.of(1, 2));
        new Thread(() -> queue.removeIf(item -> item > 0)).start();
        assert queue.toArray().length != 1;
    }
}
