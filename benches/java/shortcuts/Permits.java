import java.util.concurrent.Semaphore;

/** SynchroniserPatch: four threads share a permit. */
public class Permits {
    static final Semaphore PERMITS = new Semaphore(1);
    static int inside;

    static void work(int id) throws Exception {
        PERMITS.acquire();
        assert ++inside == 1;
        inside--;
        PERMITS.release();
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
