package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** An int with atomic updates. Memory is sequentially consistent in every access mode. */
public class AtomicInteger extends Number {
    private volatile int value;

    public AtomicInteger() {}

    public AtomicInteger(int value) {
        this.value = value;
    }

    public final int get() {
        return value;
    }

    public final void set(int update) {
        value = update;
    }

    public final int getPlain() {
        WeakModes.doubt();
        return get();
    }

    public final int getOpaque() {
        WeakModes.doubt();
        return get();
    }

    public final int getAcquire() {
        return get();
    }

    public final void lazySet(int update) {
        set(update);
    }

    public final void setPlain(int update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setOpaque(int update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setRelease(int update) {
        set(update);
    }

    @Atomic
    public final int getAndSet(int update) {
        int old = value;
        value = update;
        return old;
    }

    @Atomic
    public final int compareAndExchange(int expected, int update) {
        int old = value;
        if (old == expected) {
            value = update;
        }
        return old;
    }

    public final int compareAndExchangeAcquire(int expected, int update) {
        return compareAndExchange(expected, update);
    }

    public final int compareAndExchangeRelease(int expected, int update) {
        return compareAndExchange(expected, update);
    }

    @Atomic
    public final boolean compareAndSet(int expected, int update) {
        return compareAndExchange(expected, update) == expected;
    }

    /** May fail for no reason. */
    public final boolean weakCompareAndSetVolatile(int expected, int update) {
        return Machine.choose(0, 1) == 0 && compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSet(int expected, int update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetPlain(int expected, int update) {
        WeakModes.doubt();
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetAcquire(int expected, int update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetRelease(int expected, int update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    @Atomic
    public final int getAndAdd(int delta) {
        int old = value;
        value = old + delta;
        return old;
    }

    public final int addAndGet(int delta) {
        return getAndAdd(delta) + delta;
    }

    public final int getAndIncrement() {
        return getAndAdd(1);
    }

    public final int getAndDecrement() {
        return getAndAdd(-1);
    }

    public final int incrementAndGet() {
        return addAndGet(1);
    }

    public final int decrementAndGet() {
        return addAndGet(-1);
    }

    public final int getAndUpdate(IntUnaryOperator function) {
        return change(function, false);
    }

    public final int updateAndGet(IntUnaryOperator function) {
        return change(function, true);
    }

    public final int getAndAccumulate(int operand, IntBinaryOperator function) {
        return change(old -> function.applyAsInt(old, operand), false);
    }

    public final int accumulateAndGet(int operand, IntBinaryOperator function) {
        return change(old -> function.applyAsInt(old, operand), true);
    }

    private int change(IntUnaryOperator function, boolean givesNew) {
        while (true) {
            int old = get();
            int update = function.applyAsInt(old);
            if (compareAndSet(old, update)) {
                return givesNew ? update : old;
            }
        }
    }

    @Override
    public int intValue() {
        return value;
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
