package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;
import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** A reference with atomic updates. Memory is sequentially consistent in every access mode. */
public class AtomicReference<V> implements Serializable {
    private volatile V value;

    public AtomicReference() {}

    public AtomicReference(V value) {
        this.value = value;
    }

    public final V get() {
        return value;
    }

    public final void set(V update) {
        value = update;
    }

    public final V getPlain() {
        WeakModes.doubt();
        return get();
    }

    public final V getOpaque() {
        WeakModes.doubt();
        return get();
    }

    public final V getAcquire() {
        return get();
    }

    public final void lazySet(V update) {
        set(update);
    }

    public final void setPlain(V update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setOpaque(V update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setRelease(V update) {
        set(update);
    }

    @Atomic
    public final V getAndSet(V update) {
        V old = value;
        value = update;
        return old;
    }

    @Atomic
    public final V compareAndExchange(V expected, V update) {
        V old = value;
        if (old == expected) {
            value = update;
        }
        return old;
    }

    public final V compareAndExchangeAcquire(V expected, V update) {
        return compareAndExchange(expected, update);
    }

    public final V compareAndExchangeRelease(V expected, V update) {
        return compareAndExchange(expected, update);
    }

    @Atomic
    public final boolean compareAndSet(V expected, V update) {
        return compareAndExchange(expected, update) == expected;
    }

    /** May fail for no reason. */
    public final boolean weakCompareAndSetVolatile(V expected, V update) {
        return Machine.choose(0, 1) == 0 && compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSet(V expected, V update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetPlain(V expected, V update) {
        WeakModes.doubt();
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetAcquire(V expected, V update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetRelease(V expected, V update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final V getAndUpdate(UnaryOperator<V> function) {
        return change(function, false);
    }

    public final V updateAndGet(UnaryOperator<V> function) {
        return change(function, true);
    }

    public final V getAndAccumulate(V operand, BinaryOperator<V> function) {
        return change(old -> function.apply(old, operand), false);
    }

    public final V accumulateAndGet(V operand, BinaryOperator<V> function) {
        return change(old -> function.apply(old, operand), true);
    }

    private V change(UnaryOperator<V> function, boolean givesNew) {
        while (true) {
            V old = get();
            V update = function.apply(old);
            if (compareAndSet(old, update)) {
                return givesNew ? update : old;
            }
        }
    }

    @Override
    public String toString() {
        return String.valueOf(value);
    }
}
