// violates: deadlock
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** drainTo holds the queue's lock while it adds to a list, whose own lock a reader holds. */
public class DrainedUnderLock {
    static final List<Integer> DONE = Collections.synchronizedList(new ArrayList<>());

    public static void main(String[] args) {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(List.of(1));
        new Thread(() -> {
            queue.drainTo(DONE);
        }).start();
        synchronized (DONE) {
            assert DONE.contains(1) || !queue.contains(2);
        }
    }
}
