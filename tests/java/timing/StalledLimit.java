// holds: the clock advances
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A stall does not make a long time-out short. */
public class StalledLimit {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Integer> answer = new CompletableFuture<>();
        new Thread(() -> answer.complete(1)).start();
        answer.orTimeout(8, TimeUnit.SECONDS).join();
    }
}
