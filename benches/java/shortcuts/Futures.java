import java.util.concurrent.FutureTask;

/** FutureTaskPatch: four threads wait for a task that a fifth runs. */
public class Futures {
    static final FutureTask<Integer> TASK = new FutureTask<>(() -> 1);

    static void work(int id) throws Exception {
        if (id == 0) {
            TASK.run();
        }
        assert TASK.get() == 1;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 5; i++) {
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
