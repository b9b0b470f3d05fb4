// violates: nothing
/** It is tried until it succeeds. */
import java.util.concurrent.atomic.AtomicLong;

public class WeakCompareAndSetFixed {
    public static void main(String[] args) throws InterruptedException {
        AtomicLong version = new AtomicLong();
        Thread worker = new Thread(() -> {
            while (!version.weakCompareAndSetVolatile(0, 1)) {
                Thread.onSpinWait();
            }
        });
        worker.start();
        worker.join();
        assert version.get() == 1;
    }
}
