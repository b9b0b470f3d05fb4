package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Objects;

/** What every blocking queue does alike. */
abstract class DrainableQueue<E> extends AbstractQueue<E>
        implements BlockingQueue<E>, Serializable {
    @Override
    public int drainTo(Collection<? super E> sink) {
        return drainTo(sink, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super E> sink, int most) {
        if (Objects.requireNonNull(sink) == this) {
            throw new IllegalArgumentException();
        }
        return drain(sink, most);
    }

    /** Moves at most so many elements to another collection, and says how many it moved. */
    abstract int drain(Collection<? super E> sink, int most);
}
