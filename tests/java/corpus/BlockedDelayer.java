// violates: deadlock
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One thread serves every time-out, so a stage that waits on it holds up all the others. */
public class BlockedDelayer {
    static CompletableFuture<Integer> later(CompletableFuture<Integer> future) {
        return future.completeOnTimeout(1, 1, TimeUnit.MILLISECONDS);
    }

    public static void main(String[] args) {
        CompletableFuture<Integer> first = new CompletableFuture<>();
        CompletableFuture<Integer> second = new CompletableFuture<>();
        CompletableFuture<Integer> both = first.thenApply(one -> later(second).join());
        later(first);
        both.join();
    }
}
