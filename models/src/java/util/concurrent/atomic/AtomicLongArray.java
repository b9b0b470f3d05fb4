package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;
import java.io.Serializable;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** An array whose elements have atomic updates. */
public class AtomicLongArray implements Serializable {
    private final long[] values;

    public AtomicLongArray(int length) {
        values = new long[length];
    }

    public AtomicLongArray(long[] values) {
        this(values.length);
        for (int i = 0; i < values.length; i++) {
            this.values[i] = values[i];
        }
    }

    public final int length() {
        return values.length;
    }

    @Atomic
    public final long get(int index) {
        return values[index];
    }

    @Atomic
    public final void set(int index, long update) {
        values[index] = update;
    }

    public final long getPlain(int index) {
        WeakModes.doubt();
        return get(index);
    }

    public final long getOpaque(int index) {
        WeakModes.doubt();
        return get(index);
    }

    public final long getAcquire(int index) {
        return get(index);
    }

    public final void lazySet(int index, long update) {
        set(index, update);
    }

    public final void setPlain(int index, long update) {
        WeakModes.doubt();
        set(index, update);
    }

    public final void setOpaque(int index, long update) {
        WeakModes.doubt();
        set(index, update);
    }

    public final void setRelease(int index, long update) {
        set(index, update);
    }

    @Atomic
    public final long getAndSet(int index, long update) {
        long old = values[index];
        values[index] = update;
        return old;
    }

    @Atomic
    public final long compareAndExchange(int index, long expected, long update) {
        long old = values[index];
        if (old == expected) {
            values[index] = update;
        }
        return old;
    }

    public final long compareAndExchangeAcquire(int index, long expected, long update) {
        return compareAndExchange(index, expected, update);
    }

    public final long compareAndExchangeRelease(int index, long expected, long update) {
        return compareAndExchange(index, expected, update);
    }

    @Atomic
    public final boolean compareAndSet(int index, long expected, long update) {
        return compareAndExchange(index, expected, update) == expected;
    }

    /** May fail for no reason. */
    public final boolean weakCompareAndSetVolatile(int index, long expected, long update) {
        return Machine.choose(0, 1) == 0 && compareAndSet(index, expected, update);
    }

    public final boolean weakCompareAndSet(int index, long expected, long update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetPlain(int index, long expected, long update) {
        WeakModes.doubt();
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetAcquire(int index, long expected, long update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetRelease(int index, long expected, long update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    @Atomic
    public final long getAndAdd(int index, long delta) {
        long old = values[index];
        values[index] = old + delta;
        return old;
    }

    public final long addAndGet(int index, long delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final long getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final long getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final long incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final long decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final long getAndUpdate(int index, LongUnaryOperator function) {
        return change(index, function, false);
    }

    public final long updateAndGet(int index, LongUnaryOperator function) {
        return change(index, function, true);
    }

    public final long getAndAccumulate(int index, long operand, LongBinaryOperator function) {
        return change(index, old -> function.applyAsLong(old, operand), false);
    }

    public final long accumulateAndGet(int index, long operand, LongBinaryOperator function) {
        return change(index, old -> function.applyAsLong(old, operand), true);
    }

    private long change(int index, LongUnaryOperator function, boolean givesNew) {
        while (true) {
            long old = get(index);
            long update = function.applyAsLong(old);
            if (compareAndSet(index, old, update)) {
                return givesNew ? update : old;
            }
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < values.length; i++) {
            text.append(i == 0 ? "" : ", ").append(get(i));
        }
        return text.append("]").toString();
    }
}
