// violates: nothing
/** System.exit ends the waiting thread too. */
import java.util.concurrent.Semaphore;

public class ExitSkippedFixed {
    public static void main(String[] args) {
        new Thread(() -> new Semaphore(0).acquireUninterruptibly()).start();
        System.exit(0);
    }
}
