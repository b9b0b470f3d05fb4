// violates: deadlock
/** A failure skips the stage that would complete the reply. */
import java.util.concurrent.CompletableFuture;

public class NeverCompleted {
    static int load() {
        throw new IllegalStateException();
    }

    public static void main(String[] args) {
        CompletableFuture<Boolean> reply = new CompletableFuture<>();
        CompletableFuture<Integer> work = CompletableFuture.supplyAsync(NeverCompleted::load);
        work.thenAccept(value -> reply.complete(true));
        assert !reply.join();
    }
}
