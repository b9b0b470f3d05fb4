import java.util.concurrent.Phaser;

/** PhaserPatch: three threads go through two phases. */
public class Phases {
    static final Phaser PHASER = new Phaser(3);

    static void work(int id) throws Exception {
        assert PHASER.arriveAndAwaitAdvance() == 1;
        assert PHASER.arriveAndAwaitAdvance() == 2;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 3; i++) {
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
