// violates: exception
/** Two threads both find that a service is not running, and start its thread. */
import java.util.concurrent.atomic.AtomicBoolean;

public class StartedTwice {
    static final AtomicBoolean IS_RUNNING = new AtomicBoolean();
    static final Thread SERVICE = new Thread();

    static void ensureRunning() {
        if (!IS_RUNNING.get()) {
            IS_RUNNING.set(true);
            SERVICE.start();
        }
    }

    public static void main(String[] args) {
        new Thread(StartedTwice::ensureRunning).start();
        ensureRunning();
    }
}
