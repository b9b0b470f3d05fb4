package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** A long with atomic updates. Memory is sequentially consistent in every access mode. */
public class AtomicLong extends Number {
    private volatile long value;

    public AtomicLong() {}

    public AtomicLong(long value) {
        this.value = value;
    }

    public final long get() {
        return value;
    }

    public final void set(long update) {
        value = update;
    }

    public final long getPlain() {
        WeakModes.doubt();
        return get();
    }

    public final long getOpaque() {
        WeakModes.doubt();
        return get();
    }

    public final long getAcquire() {
        return get();
    }

    public final void lazySet(long update) {
        set(update);
    }

    public final void setPlain(long update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setOpaque(long update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setRelease(long update) {
        set(update);
    }

    @Atomic
    public final long getAndSet(long update) {
        long old = value;
        value = update;
        return old;
    }

    @Atomic
    public final long compareAndExchange(long expected, long update) {
        long old = value;
        if (old == expected) {
            value = update;
        }
        return old;
    }

    public final long compareAndExchangeAcquire(long expected, long update) {
        return compareAndExchange(expected, update);
    }

    public final long compareAndExchangeRelease(long expected, long update) {
        return compareAndExchange(expected, update);
    }

    @Atomic
    public final boolean compareAndSet(long expected, long update) {
        return compareAndExchange(expected, update) == expected;
    }

    /** May fail for no reason. */
    public final boolean weakCompareAndSetVolatile(long expected, long update) {
        return Machine.choose(0, 1) == 0 && compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSet(long expected, long update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetPlain(long expected, long update) {
        WeakModes.doubt();
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetAcquire(long expected, long update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetRelease(long expected, long update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    @Atomic
    public final long getAndAdd(long delta) {
        long old = value;
        value = old + delta;
        return old;
    }

    public final long addAndGet(long delta) {
        return getAndAdd(delta) + delta;
    }

    public final long getAndIncrement() {
        return getAndAdd(1);
    }

    public final long getAndDecrement() {
        return getAndAdd(-1);
    }

    public final long incrementAndGet() {
        return addAndGet(1);
    }

    public final long decrementAndGet() {
        return addAndGet(-1);
    }

    public final long getAndUpdate(LongUnaryOperator function) {
        return change(function, false);
    }

    public final long updateAndGet(LongUnaryOperator function) {
        return change(function, true);
    }

    public final long getAndAccumulate(long operand, LongBinaryOperator function) {
        return change(old -> function.applyAsLong(old, operand), false);
    }

    public final long accumulateAndGet(long operand, LongBinaryOperator function) {
        return change(old -> function.applyAsLong(old, operand), true);
    }

    private long change(LongUnaryOperator function, boolean givesNew) {
        while (true) {
            long old = get();
            long update = function.applyAsLong(old);
            if (compareAndSet(old, update)) {
                return givesNew ? update : old;
            }
        }
    }

    @Override
    public int intValue() {
        return (int) value;
    }

    @Override
    public long longValue() {
        return value;
    }

    @Override
    public float floatValue() {
        return value;
    }

    @Override
    public double doubleValue() {
        return value;
    }

    @Override
    public String toString() {
        return String.valueOf(value);
    }
}
