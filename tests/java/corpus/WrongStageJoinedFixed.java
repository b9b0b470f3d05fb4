// violates: nothing
/** It joins the second stage. */
import java.util.concurrent.CompletableFuture;

public class WrongStageJoinedFixed {
    static int stored;

    public static void main(String[] args) {
        CompletableFuture<Integer> loaded = CompletableFuture.supplyAsync(() -> 42);
        loaded.thenAccept(value -> stored = value).join();
        assert stored == 42;
    }
}
