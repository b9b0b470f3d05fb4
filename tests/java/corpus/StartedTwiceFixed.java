// violates: nothing
/** A compare-and-set picks the one that starts it. */
import java.util.concurrent.atomic.AtomicBoolean;

public class StartedTwiceFixed {
    static final AtomicBoolean IS_RUNNING = new AtomicBoolean();
    static final Thread SERVICE = new Thread();

    static void ensureRunning() {
        if (IS_RUNNING.compareAndSet(false, true)) {
            SERVICE.start();
        }
    }

    public static void main(String[] args) {
        new Thread(StartedTwiceFixed::ensureRunning).start();
        ensureRunning();
    }
}
