// violates: assertion
/** An update function has a side effect, and runs again when it loses a race. */
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class UpdateWithEffect {
    static final AtomicReferenceArray<Integer> SLOTS = new AtomicReferenceArray<>(1);
    static final AtomicLongArray CALLS = new AtomicLongArray(1);

    static void bump() {
        SLOTS.updateAndGet(0, old -> {
            CALLS.incrementAndGet(0);
            return old == null ? 1 : old + 1;
        });
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(UpdateWithEffect::bump);
        other.start();
        bump();
        other.join();
        assert SLOTS.get(0) == 2 && CALLS.get(0) == 2;
    }
}
