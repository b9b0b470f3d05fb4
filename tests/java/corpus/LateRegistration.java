// violates: assertion
/** A worker registers itself, so the phase can end before it has. */
import java.util.concurrent.Phaser;

public class LateRegistration {
    static volatile int result;

    public static void main(String[] args) {
        Phaser phaser = new Phaser(1);
        new Thread(() -> {
            phaser.register();
            result = 42;
            phaser.arriveAndDeregister();
        }).start();
        phaser.arriveAndAwaitAdvance();
        assert result == 42;
    }
}
