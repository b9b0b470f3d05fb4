package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;

/** A reference and a mark, which change together. */
public class AtomicMarkableReference<V> {
    private volatile V reference;
    private volatile boolean mark;

    public AtomicMarkableReference(V reference, boolean mark) {
        this.reference = reference;
        this.mark = mark;
    }

    public V getReference() {
        return reference;
    }

    public boolean isMarked() {
        return mark;
    }

    public V get(boolean[] holder) {
        Snapshot<V> snapshot = snapshot();
        holder[0] = snapshot.mark;
        return snapshot.reference;
    }

    private record Snapshot<V>(V reference, boolean mark) {}

    @Atomic
    private Snapshot<V> snapshot() {
        return new Snapshot<>(reference, mark);
    }

    @Atomic
    public void set(V update, boolean newMark) {
        reference = update;
        mark = newMark;
    }

    @Atomic
    public boolean compareAndSet(V expected, V update, boolean expectedMark, boolean newMark) {
        if (reference != expected || mark != expectedMark) {
            return false;
        }
        reference = update;
        mark = newMark;
        return true;
    }

    /** May fail for no reason. */
    public boolean weakCompareAndSet(V expected, V update, boolean expectedMark, boolean newMark) {
        return Machine.choose(0, 1) == 0
                && compareAndSet(expected, update, expectedMark, newMark);
    }

    /** Fails if another thread changes the mark meanwhile. */
    public boolean attemptMark(V expected, boolean newMark) {
        boolean old = mark;
        return replaceMark(expected, old, newMark);
    }

    @Atomic
    private boolean replaceMark(V expected, boolean old, boolean newMark) {
        if (reference != expected || mark != old) {
            return false;
        }
        mark = newMark;
        return true;
    }
}
