package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;
import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** An array whose elements have atomic updates. */
public class AtomicReferenceArray<V> implements Serializable {
    private final V[] values;

    @SuppressWarnings("unchecked")
    public AtomicReferenceArray(int length) {
        values = (V[]) new Object[length];
    }

    public AtomicReferenceArray(V[] values) {
        this(values.length);
        for (int i = 0; i < values.length; i++) {
            this.values[i] = values[i];
        }
    }

    public final int length() {
        return values.length;
    }

    @Atomic
    public final V get(int index) {
        return values[index];
    }

    @Atomic
    public final void set(int index, V update) {
        values[index] = update;
    }

    public final V getPlain(int index) {
        WeakModes.doubt();
        return get(index);
    }

    public final V getOpaque(int index) {
        WeakModes.doubt();
        return get(index);
    }

    public final V getAcquire(int index) {
        return get(index);
    }

    public final void lazySet(int index, V update) {
        set(index, update);
    }

    public final void setPlain(int index, V update) {
        WeakModes.doubt();
        set(index, update);
    }

    public final void setOpaque(int index, V update) {
        WeakModes.doubt();
        set(index, update);
    }

    public final void setRelease(int index, V update) {
        set(index, update);
    }

    @Atomic
    public final V getAndSet(int index, V update) {
        V old = values[index];
        values[index] = update;
        return old;
    }

    @Atomic
    public final V compareAndExchange(int index, V expected, V update) {
        V old = values[index];
        if (old == expected) {
            values[index] = update;
        }
        return old;
    }

    public final V compareAndExchangeAcquire(int index, V expected, V update) {
        return compareAndExchange(index, expected, update);
    }

    public final V compareAndExchangeRelease(int index, V expected, V update) {
        return compareAndExchange(index, expected, update);
    }

    @Atomic
    public final boolean compareAndSet(int index, V expected, V update) {
        return compareAndExchange(index, expected, update) == expected;
    }

    /** May fail for no reason. */
    public final boolean weakCompareAndSetVolatile(int index, V expected, V update) {
        return Machine.choose(0, 1) == 0 && compareAndSet(index, expected, update);
    }

    public final boolean weakCompareAndSet(int index, V expected, V update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetPlain(int index, V expected, V update) {
        WeakModes.doubt();
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetAcquire(int index, V expected, V update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final boolean weakCompareAndSetRelease(int index, V expected, V update) {
        return weakCompareAndSetVolatile(index, expected, update);
    }

    public final V getAndUpdate(int index, UnaryOperator<V> function) {
        return change(index, function, false);
    }

    public final V updateAndGet(int index, UnaryOperator<V> function) {
        return change(index, function, true);
    }

    public final V getAndAccumulate(int index, V operand, BinaryOperator<V> function) {
        return change(index, old -> function.apply(old, operand), false);
    }

    public final V accumulateAndGet(int index, V operand, BinaryOperator<V> function) {
        return change(index, old -> function.apply(old, operand), true);
    }

    private V change(int index, UnaryOperator<V> function, boolean givesNew) {
        while (true) {
            V old = get(index);
            V update = function.apply(old);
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
