import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;

/** HandOffPatch: two threads put, and two take. */
public class HandOffs {
    static final BlockingQueue<Integer> QUEUE = new SynchronousQueue<>();

    static void work(int id) throws Exception {
        if (id < 2) {
            QUEUE.put(id);
        } else {
            assert QUEUE.take() < 2;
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
