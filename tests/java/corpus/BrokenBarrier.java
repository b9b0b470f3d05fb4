// violates: exception
/** One party's time-out breaks the barrier for the other. */
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

public class BrokenBarrier {
    static int trips;

    public static void main(String[] args) throws Exception {
        CyclicBarrier barrier = new CyclicBarrier(2, () -> trips++);
        new Thread(() -> {
            try {
                barrier.await(1, TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                // This party goes on alone.
            } catch (InterruptedException | BrokenBarrierException e) {
                throw new IllegalStateException(e);
            }
        }).start();
        barrier.await();
        assert trips == 1;
    }
}
