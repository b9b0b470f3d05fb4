package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;
import java.io.Serializable;

/** A boolean with atomic updates. Memory is sequentially consistent in every access mode. */
public class AtomicBoolean implements Serializable {
    private volatile boolean value;

    public AtomicBoolean() {}

    public AtomicBoolean(boolean value) {
        this.value = value;
    }

    public final boolean get() {
        return value;
    }

    public final void set(boolean update) {
        value = update;
    }

    public final boolean getPlain() {
        WeakModes.doubt();
        return get();
    }

    public final boolean getOpaque() {
        WeakModes.doubt();
        return get();
    }

    public final boolean getAcquire() {
        return get();
    }

    public final void lazySet(boolean update) {
        set(update);
    }

    public final void setPlain(boolean update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setOpaque(boolean update) {
        WeakModes.doubt();
        set(update);
    }

    public final void setRelease(boolean update) {
        set(update);
    }

    @Atomic
    public final boolean getAndSet(boolean update) {
        boolean old = value;
        value = update;
        return old;
    }

    @Atomic
    public final boolean compareAndExchange(boolean expected, boolean update) {
        boolean old = value;
        if (old == expected) {
            value = update;
        }
        return old;
    }

    public final boolean compareAndExchangeAcquire(boolean expected, boolean update) {
        return compareAndExchange(expected, update);
    }

    public final boolean compareAndExchangeRelease(boolean expected, boolean update) {
        return compareAndExchange(expected, update);
    }

    @Atomic
    public final boolean compareAndSet(boolean expected, boolean update) {
        return compareAndExchange(expected, update) == expected;
    }

    /** May fail for no reason. */
    public final boolean weakCompareAndSetVolatile(boolean expected, boolean update) {
        return Machine.choose(0, 1) == 0 && compareAndSet(expected, update);
    }

    public final boolean weakCompareAndSet(boolean expected, boolean update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetPlain(boolean expected, boolean update) {
        WeakModes.doubt();
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetAcquire(boolean expected, boolean update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    public final boolean weakCompareAndSetRelease(boolean expected, boolean update) {
        return weakCompareAndSetVolatile(expected, update);
    }

    @Override
    public String toString() {
        return String.valueOf(value);
    }
}
