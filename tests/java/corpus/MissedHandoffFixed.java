// violates: nothing
/** The giver waits for the taker. */
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;

public class MissedHandoffFixed {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> handoff = new SynchronousQueue<>();
        new Thread(() -> {
            try {
                assert handoff.take() == 1;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }).start();
        handoff.put(1);
    }
}
