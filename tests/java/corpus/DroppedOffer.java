// violates: deadlock
/** An offer to a full queue is dropped, and the consumer waits for it for ever. */
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class DroppedOffer {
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
        queue.offer(1);
        queue.offer(2);
    }
}
