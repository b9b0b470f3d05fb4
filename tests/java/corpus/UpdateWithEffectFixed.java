// violates: nothing
/** The side effect comes after the update. */
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class UpdateWithEffectFixed {
    static final AtomicReferenceArray<Integer> SLOTS = new AtomicReferenceArray<>(1);
    static final AtomicLongArray CALLS = new AtomicLongArray(1);

    static void bump() {
        SLOTS.updateAndGet(0, old -> {
            return old == null ? 1 : old + 1;
        });
        CALLS.incrementAndGet(0);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(UpdateWithEffectFixed::bump);
        other.start();
        bump();
        other.join();
        assert SLOTS.get(0) == 2 && CALLS.get(0) == 2;
    }
}
