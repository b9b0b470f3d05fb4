import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** LinkedQueuePatch: two threads put five items each, and two take them. */
public class Queues {
    static final BlockingQueue<Integer> QUEUE = new LinkedBlockingQueue<>(2);

    static void work(int id) throws Exception {
        for (int i = 0; i < 5; i++) {
            if (id < 2) {
                QUEUE.put(id);
            } else {
                assert QUEUE.take() < 2;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 4; i++) {
            int id = i;
            new Thread(() -> {
                try {
                    work(id);
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }).start();
        }
        work(0);
    }
}
