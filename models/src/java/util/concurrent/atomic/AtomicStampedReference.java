package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;

/** A reference and a stamp, which change together. */
public class AtomicStampedReference<V> {
    private volatile V reference;
    private volatile int stamp;

    public AtomicStampedReference(V reference, int stamp) {
        this.reference = reference;
        this.stamp = stamp;
    }

    public V getReference() {
        return reference;
    }

    public int getStamp() {
        return stamp;
    }

    public V get(int[] holder) {
        Snapshot<V> snapshot = snapshot();
        holder[0] = snapshot.stamp;
        return snapshot.reference;
    }

    private record Snapshot<V>(V reference, int stamp) {}

    @Atomic
    private Snapshot<V> snapshot() {
        return new Snapshot<>(reference, stamp);
    }

    @Atomic
    public void set(V update, int newStamp) {
        reference = update;
        stamp = newStamp;
    }

    @Atomic
    public boolean compareAndSet(V expected, V update, int expectedStamp, int newStamp) {
        if (reference != expected || stamp != expectedStamp) {
            return false;
        }
        reference = update;
        stamp = newStamp;
        return true;
    }

    /** May fail for no reason. */
    public boolean weakCompareAndSet(V expected, V update, int expectedStamp, int newStamp) {
        return Machine.choose(0, 1) == 0
                && compareAndSet(expected, update, expectedStamp, newStamp);
    }

    /** Fails if another thread changes the stamp meanwhile. */
    public boolean attemptStamp(V expected, int newStamp) {
        int old = stamp;
        return replaceStamp(expected, old, newStamp);
    }

    @Atomic
    private boolean replaceStamp(V expected, int old, int newStamp) {
        if (reference != expected || stamp != old) {
            return false;
        }
        stamp = newStamp;
        return true;
    }
}
