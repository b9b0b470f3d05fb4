// violates: nothing
/** The worker is registered before it starts. */
import java.util.concurrent.Phaser;

public class LateRegistrationFixed {
    static volatile int result;

    public static void main(String[] args) {
        Phaser phaser = new Phaser(1);
        phaser.register();
        new Thread(() -> {
            result = 42;
            phaser.arriveAndDeregister();
        }).start();
        phaser.arriveAndAwaitAdvance();
        assert result == 42;
    }
}
