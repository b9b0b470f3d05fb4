import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicMarkableReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Atomic variables and adders. */
public class ConcurrentAtomics {
    /** Prints what each call gives, or the class of what it throws. */
    static void show(Callable<?>... calls) {
        for (Callable<?> call : calls) {
            try {
                System.out.print(call.call() + "; ");
            } catch (Throwable thrown) {
                System.out.print(thrown.getClass().getName() + "; ");
            }
        }
        System.out.println();
    }

    public static void main(String[] args) {
        AtomicInteger small = new AtomicInteger(Integer.MAX_VALUE);
        show(small::incrementAndGet, small::getAndDecrement, () -> small.getAndSet(3));
        show(() -> small.compareAndSet(2, 5), () -> small.compareAndExchange(3, 5), () -> small);
        show(() -> small.updateAndGet(n -> n * 2), () -> small.getAndAccumulate(4, Math::min));
        AtomicLong large = new AtomicLong(1L << 40);
        show(() -> large.addAndGet(7), large::intValue, large::decrementAndGet, () -> large);
        AtomicBoolean flag = new AtomicBoolean();
        show(() -> flag.compareAndSet(false, true), () -> flag.getAndSet(false), () -> flag);
        AtomicReference<String> text = new AtomicReference<>("a");
        show(() -> text.compareAndSet(new String("a"), "b"), () -> text.getAndUpdate(s -> s + s));
        show(() -> text.accumulateAndGet("c", String::concat), () -> text);
        arrays();
        pairs();
        adders();
    }

    static void arrays() {
        AtomicIntegerArray ints = new AtomicIntegerArray(new int[] {1, 2});
        show(() -> ints.getAndAdd(1, 5), () -> ints.get(2), ints::length, () -> ints);
        AtomicLongArray longs = new AtomicLongArray(2);
        show(() -> longs.compareAndSet(0, 0, 9), () -> longs.decrementAndGet(1), () -> longs);
        AtomicReferenceArray<String> texts = new AtomicReferenceArray<>(2);
        show(() -> texts.getAndSet(0, "x"), () -> texts.getAndSet(-1, "y"), () -> texts);
    }

    static void pairs() {
        AtomicStampedReference<String> stamped = new AtomicStampedReference<>("a", 1);
        int[] stamp = new int[1];
        show(() -> stamped.compareAndSet("a", "b", 0, 2), () -> stamped.attemptStamp("a", 4));
        show(() -> stamped.compareAndSet("a", "b", 4, 5), () -> stamped.get(stamp), () -> stamp[0]);
        AtomicMarkableReference<String> marked = new AtomicMarkableReference<>("a", false);
        show(() -> marked.attemptMark("b", true), () -> marked.attemptMark("a", true));
        show(marked::isMarked, marked::getReference);
    }

    static void adders() {
        LongAdder adder = new LongAdder();
        adder.add(5);
        adder.decrement();
        show(adder::sum, () -> adder, adder::sumThenReset, adder::intValue);
        LongAccumulator least = new LongAccumulator(Math::min, 100);
        least.accumulate(7);
        least.accumulate(9);
        show(least::get, least::getThenReset, () -> least);
    }
}
