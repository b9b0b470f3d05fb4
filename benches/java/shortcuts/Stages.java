import java.util.concurrent.CompletableFuture;

/** StagesPatch: three threads join a future that a fourth completes. */
public class Stages {
    static final CompletableFuture<Integer> FIRST = new CompletableFuture<>();

    static void work(int id) throws Exception {
        if (id == 0) {
            FIRST.complete(1);
        } else {
            assert FIRST.join() == 1;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 4; i++) {
            int id = i;
            new Thread(() -> {
                try {
                    work(id);
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }).start();
        }
        work(0);
    }
}
