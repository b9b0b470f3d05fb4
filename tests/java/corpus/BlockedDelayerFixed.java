// violates: nothing
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The stage does not wait, but is composed with the second time-out. */
public class BlockedDelayerFixed {
    static CompletableFuture<Integer> later(CompletableFuture<Integer> future) {
        return future.completeOnTimeout(1, 1, TimeUnit.MILLISECONDS);
    }

    public static void main(String[] args) {
        CompletableFuture<Integer> first = new CompletableFuture<>();
        CompletableFuture<Integer> second = new CompletableFuture<>();
        CompletableFuture<Integer> both = first.thenCompose(one -> later(second));
        later(first);
        both.join();
    }
}
