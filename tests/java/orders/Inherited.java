// violated: comes before a store that is delayed
import java.util.concurrent.atomic.AtomicInteger;

/** An interface of the program does not hide an order. */
public class Inherited {
    interface Flag {
        void lazySet(int value);

        int get();
    }

    static class Counter extends AtomicInteger implements Flag {}

    public static void main(String[] args) throws Exception {
        Flag left = new Counter();
        Flag right = new Counter();
        int[] seen = new int[1];
        Thread other = new Thread(() -> {
            left.lazySet(1);
            seen[0] = right.get();
        });
        other.start();
        right.lazySet(1);
        int sawLeft = left.get();
        other.join();
        assert sawLeft + seen[0] > 0;
    }
}
