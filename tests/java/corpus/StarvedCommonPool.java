// violates: deadlock
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** With few processors, the task that opens the latch never gets a thread. */
public class StarvedCommonPool {
    static final CountDownLatch GATE = new CountDownLatch(1);

    static void pass() {
        try {
            GATE.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        CompletableFuture.runAsync(StarvedCommonPool::pass);
        CompletableFuture.runAsync(StarvedCommonPool::pass);
        CompletableFuture.runAsync(GATE::countDown).join();
    }
}
