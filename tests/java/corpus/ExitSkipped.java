// violates: deadlock
/** The main thread just returns, and leaves a thread that waits for ever. */
import java.util.concurrent.Semaphore;

public class ExitSkipped {
    public static void main(String[] args) {
        new Thread(() -> new Semaphore(0).acquireUninterruptibly()).start();
    }
}
