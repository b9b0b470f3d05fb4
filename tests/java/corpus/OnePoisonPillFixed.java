// violates: nothing
/** Each consumer gets its own. */
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

public class OnePoisonPillFixed {
    static final int STOP = -1;

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Runnable consumer = () -> {
            try {
                while (queue.take() != STOP) {
                    Thread.yield();
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        new Thread(consumer).start();
        new Thread(consumer).start();
        queue.put(1);
        queue.put(STOP);
        queue.put(STOP);
    }
}
