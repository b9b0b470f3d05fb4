// violates: nothing
/** The stage runs however the work ends. */
import java.util.concurrent.CompletableFuture;

public class NeverCompletedFixed {
    static int load() {
        throw new IllegalStateException();
    }

    public static void main(String[] args) {
        CompletableFuture<Boolean> reply = new CompletableFuture<>();
        CompletableFuture<Integer> work = CompletableFuture.supplyAsync(NeverCompletedFixed::load);
        work.whenComplete((value, thrown) -> reply.complete(thrown == null));
        assert !reply.join();
    }
}
