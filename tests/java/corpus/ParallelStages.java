// violates: assertion race
/** An asynchronous stage and the main thread add to one plain total. */
import java.util.concurrent.CompletableFuture;

public class ParallelStages {
    static int total;

    public static void main(String[] args) {
        CompletableFuture<Integer> one = CompletableFuture.supplyAsync(() -> total += 1);
        CompletableFuture<Integer> two = CompletableFuture.completedFuture(total += 2);
        CompletableFuture.allOf(one, two).join();
        assert total == 3;
    }
}
