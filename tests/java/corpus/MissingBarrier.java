// violates: assertion race
/** A thread begins the second round while the other still reads the first. */
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class MissingBarrier {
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
        CELLS[self] = 2;
        assert seen == 1;
    }

    public static void main(String[] args) {
        new Thread(() -> work(0)).start();
        work(1);
    }
}
