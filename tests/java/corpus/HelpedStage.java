// violates: assertion; with -Djava.util.concurrent.ForkJoinPool.common.parallelism=2
import java.util.concurrent.CompletableFuture;

/** A worker that joins a future runs other stages meanwhile, which see its thread-locals. */
public class HelpedStage {
    static final ThreadLocal<String> USER = new ThreadLocal<>();

    static String asAdmin() {
        USER.set("admin");
        CompletableFuture<String> anonymous = CompletableFuture.supplyAsync(USER::get);
        String seen = anonymous.join();
        USER.remove();
        return seen;
    }

    public static void main(String[] args) {
        assert CompletableFuture.supplyAsync(HelpedStage::asAdmin).join() == null;
    }
}
