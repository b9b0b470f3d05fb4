// violates: nothing
/** A second meeting separates reading from the next writing. */
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class MissingBarrierFixed {
    static final CyclicBarrier BARRIER = new CyclicBarrier(2);
    static final int[] CELLS = new int[2];

    static void meet() {
        try {
            BARRIER.await();
        } catch (InterruptedException | BrokenBarrierException e) {
            throw new IllegalStateException(e);
        }
    }

    static void work(int self) {
        CELLS[self] = 1;
        meet();
        int seen = CELLS[1 - self];
        meet();
        CELLS[self] = 2;
        assert seen == 1;
    }

    public static void main(String[] args) {
        new Thread(() -> work(0)).start();
        work(1);
    }
}
