// violates: assertion
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** Each call of a field updater is atomic, but a get and then a set are not. */
public class UpdatedInTwoSteps {
    static final AtomicIntegerFieldUpdater<UpdatedInTwoSteps> COUNT =
            AtomicIntegerFieldUpdater.newUpdater(UpdatedInTwoSteps.class, "count");

    private volatile int count;

    void increment() {
        COUNT.set(this, COUNT.get(this) + 1);
    }

    public static void main(String[] args) throws InterruptedException {
        UpdatedInTwoSteps counter = new UpdatedInTwoSteps();
        Thread other = new Thread(counter::increment);
        other.start();
        counter.increment();
        other.join();
        assert counter.count == 2;
    }
}
