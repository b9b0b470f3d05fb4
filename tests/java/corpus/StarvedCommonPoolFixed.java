// violates: nothing
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** The latch is opened by a thread that is not in the pool. */
public class StarvedCommonPoolFixed {
    static final CountDownLatch GATE = new CountDownLatch(1);

    static void pass() {
        try {
            GATE.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        CompletableFuture.runAsync(StarvedCommonPoolFixed::pass);
        CompletableFuture.runAsync(StarvedCommonPoolFixed::pass);
        GATE.countDown();
    }
}
