// violates: nothing
/** The producer waits for room. */
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class DroppedOfferFixed {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        new Thread(() -> {
            try {
                int first = queue.take();
                int second = queue.take();
                assert first < second;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }).start();
        queue.put(1);
        queue.put(2);
    }
}
