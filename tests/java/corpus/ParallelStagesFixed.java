// violates: nothing
/** Each gives its part, and a later stage combines them. */
import java.util.concurrent.CompletableFuture;

public class ParallelStagesFixed {
    public static void main(String[] args) {
        CompletableFuture<Integer> one = CompletableFuture.supplyAsync(() -> 1);
        CompletableFuture<Integer> two = CompletableFuture.completedFuture(2);
        int total = one.thenCombine(two, Integer::sum).join();
        assert total == 3;
    }
}
