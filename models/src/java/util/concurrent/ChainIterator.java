package java.util.concurrent;

import basl.model.Atomic;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** A weakly consistent iterator. Like the real ones, it fetches each element one call early. */
final class ChainIterator<E> implements Iterator<E> {
    private final Chain<E> chain;
    private final boolean isForward;
    /** Whether it also finds out one call early that an element is the last. */
    private final boolean looksAhead;
    private Chain.Link<E> upcoming;
    private Chain.Link<E> returned;
    private boolean isAtLast;

    ChainIterator(Chain<E> chain, boolean isForward, boolean looksAhead) {
        this.chain = chain;
        this.isForward = isForward;
        this.looksAhead = looksAhead;
        fetch();
    }

    @Atomic
    private void fetch() {
        upcoming = isAtLast ? null : chain.after(upcoming, isForward);
        isAtLast = looksAhead && upcoming != null && chain.after(upcoming, isForward) == null;
    }

    /** Removes the first of the remaining elements that equals this one. */
    boolean removeEqual(Object item) {
        while (item != null && hasNext()) {
            if (item.equals(upcoming.item) && chain.unlink(upcoming)) {
                return true;
            }
            fetch();
        }
        return false;
    }

    @Override
    public boolean hasNext() {
        return upcoming != null;
    }

    @Override
    public E next() {
        if (upcoming == null) {
            throw new NoSuchElementException();
        }
        returned = upcoming;
        fetch();
        return returned.item;
    }

    @Override
    public void remove() {
        if (returned == null) {
            throw new IllegalStateException();
        }
        chain.unlink(returned);
        returned = null;
    }
}
