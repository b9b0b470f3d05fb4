// violates: assertion race
/** The main thread joins the first stage, and reads what the second writes. */
import java.util.concurrent.CompletableFuture;

public class WrongStageJoined {
    static int stored;

    public static void main(String[] args) {
        CompletableFuture<Integer> loaded = CompletableFuture.supplyAsync(() -> 42);
        loaded.thenAccept(value -> stored = value);
        loaded.join();
        assert stored == 42;
    }
}
