// violates: nothing
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The queue is drained into a list that nobody else has. */
public class DrainedUnderLockFixed {
    static final List<Integer> DONE = Collections.synchronizedList(new ArrayList<>());

    public static void main(String[] args) {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(List.of(1));
        new Thread(() -> {
            List<Integer> batch = new ArrayList<>();
            queue.drainTo(batch);
            DONE.addAll(batch);
        }).start();
        synchronized (DONE) {
            assert DONE.contains(1) || !queue.contains(2);
        }
    }
}
