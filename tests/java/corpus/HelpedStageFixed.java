// violates: nothing; with -Djava.util.concurrent.ForkJoinPool.common.parallelism=2
import java.util.concurrent.CompletableFuture;

/** The thread-local is removed before the join. */
public class HelpedStageFixed {
    static final ThreadLocal<String> USER = new ThreadLocal<>();

    static String asAdmin() {
        USER.set("admin");
        CompletableFuture<String> anonymous = CompletableFuture.supplyAsync(USER::get);
        USER.remove();
        return anonymous.join();
    }

    public static void main(String[] args) {
        assert CompletableFuture.supplyAsync(HelpedStageFixed::asAdmin).join() == null;
    }
}
