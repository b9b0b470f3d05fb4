package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;
import java.io.Serializable;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** An array whose elements have atomic updates. */
public class AtomicIntegerArray implements Serializable {
    private final int[] values;

    public AtomicIntegerArray(int length) {
        values = new int[length];
    }

    public AtomicIntegerArray(int[] values) {
        this(values.length);
        for (int i = 0; i < values.length; i++) {
            this.values[i] = values[i];
        }
    }

    public final int length() {
        return values.length;
    }

    @Atomic
    public final int get(int index) {
        return values[index];
    }

    @Atomic
    public final void set(int index, int update) {
        values[index] = update;
    }

    public final int getPlain(int index) {
        WeakModes.doubt();
        return get(index);
    }

    public final int getOpaque(int index) {
        WeakModes.doubt();
        return get(index);
    }

    public final int getAcquire(int index) {
        return get(index);
    }

    public final void lazySet(int index, int update) {
        set(index, update);
    }

    public final void setPlain(int index, int update) {
        WeakModes.doubt();
        set(index, update);
    }

    public final void setOpaque(int index, int update) {
        WeakModes.doubt();
        set(index, update);
    }

    public final void setRelease(int index, int update) {
        set(index, update);
    }

    @Atomic
    public final int getAndSet(int index, int update) {
        int old = values[index];
        values[index] = update;
        return old;
    }

    @Atomic
    public final int compareAndExchange(int index, int expected, int update) {
        int old = values[index];
        if (old == expected) {
            values[index] = update;
        }
        return old;
    }

    public final int compareAndExchangeAcquire(int index, int expected, int update) {
        return compareAndExchange(index, expected, update);
    }

    public final int compareAndExchangeRelease(int index, int expected, int update) {
        return compareAndExchange(index, expected, update);
    }

    @Atomic
    public final boolean compareAndSet(int index, int expected, int update) {
        return compareAndExchange(index, expected, update) == expected;
    }

    /** May fail for no reason. */
    public final boolean weakCompareAndSetVolatile(int index, int expected, int update) {
        return Machine.choose(0, 1) == 0 && compareAndSet(index, expected, update);
    }

    public final boolean weakCompareAndSet(int index, int expected, int update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetPlain(int index, int expected, int update) {
        WeakModes.doubt();
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetAcquire(int index, int expected, int update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetRelease(int index, int expected, int update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    @Atomic
    public final int getAndAdd(int index, int delta) {
        int old = values[index];
        values[index] = old + delta;
        return old;
    }

    public final int addAndGet(int index, int delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final int getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final int getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final int incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final int decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final int getAndUpdate(int index, IntUnaryOperator function) {
        return change(index, function, false);
    }

    public final int updateAndGet(int index, IntUnaryOperator function) {
        return change(index, function, true);
    }

    public final int getAndAccumulate(int index, int operand, IntBinaryOperator function) {
        return change(index, old -> function.applyAsInt(old, operand), false);
    }

    public final int accumulateAndGet(int index, int operand, IntBinaryOperator function) {
        return change(index, old -> function.applyAsInt(old, operand), true);
    }

    private int change(int index, IntUnaryOperator function, boolean givesNew) {
        while (true) {
            int old = get(index);
            int update = function.applyAsInt(old);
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
