// violates: deadlock
/** An offer to a SynchronousQueue fails unless the taker is there already. */
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;

public class MissedHandoff {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> handoff = new SynchronousQueue<>();
        new Thread(() -> {
            try {
                assert handoff.take() == 1;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }).start();
        handoff.offer(1);
    }
}
