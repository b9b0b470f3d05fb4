import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A consumer misses the last item, if it looks between that and the closing of the queue. */
public final class LateClose {
    static final Queue<Integer> ITEMS = new ConcurrentLinkedQueue<>();
    static volatile boolean isClosed;

    private LateClose() {}

    public static void main(String[] args) {
        int rounds = Integer.parseInt(args[0]);
        new Thread(() -> {
            for (int round = 0; round < rounds; round++) {
                ITEMS.add(round);
            }
            isClosed = true;
        }).start();
        int taken = 0;
        while (true) {
            if (ITEMS.poll() != null) {
                taken++;
            } else if (isClosed) {
                break;
            }
        }
        assert taken == rounds;
    }
}
