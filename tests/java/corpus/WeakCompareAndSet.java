// violates: assertion
/** A weak compare-and-set may fail even when no other thread is near. */
import java.util.concurrent.atomic.AtomicLong;

public class WeakCompareAndSet {
    public static void main(String[] args) throws InterruptedException {
        AtomicLong version = new AtomicLong();
        Thread worker = new Thread(() -> {
            version.weakCompareAndSetVolatile(0, 1);
        });
        worker.start();
        worker.join();
        assert version.get() == 1;
    }
}
