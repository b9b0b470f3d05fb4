// violates: nothing
/** An AtomicInteger increments in one step. */
import java.util.concurrent.atomic.AtomicInteger;

public class VolatileIncrementFixed {
    static final AtomicInteger COUNT = new AtomicInteger();

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(() -> COUNT.incrementAndGet());
        Thread second = new Thread(() -> COUNT.incrementAndGet());
        first.start();
        second.start();
        first.join();
        second.join();
        assert COUNT.get() == 2;
    }
}
