// violates: nothing
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** One call of the updater reads and writes. */
public class UpdatedInTwoStepsFixed {
    static final AtomicIntegerFieldUpdater<UpdatedInTwoStepsFixed> COUNT =
            AtomicIntegerFieldUpdater.newUpdater(UpdatedInTwoStepsFixed.class, "count");

    private volatile int count;

    void increment() {
        COUNT.incrementAndGet(this);
    }

    public static void main(String[] args) throws InterruptedException {
        UpdatedInTwoStepsFixed counter = new UpdatedInTwoStepsFixed();
        Thread other = new Thread(counter::increment);
        other.start();
        counter.increment();
        other.join();
        assert counter.count == 2;
    }
}
