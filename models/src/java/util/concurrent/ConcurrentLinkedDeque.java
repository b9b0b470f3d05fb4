package java.util.concurrent;

import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;

/** A deque that never blocks. */
public class ConcurrentLinkedDeque<E> extends ChainQueue<E> implements InsistentDeque<E> {
    public ConcurrentLinkedDeque() {}

    public ConcurrentLinkedDeque(Collection<? extends E> items) {
        for (E item : items) {
            chain.offer(item, false);
        }
    }

    @Override
    public boolean offerFirst(E item) {
        return chain.offer(item, true);
    }

    @Override
    public void addFirst(E item) {
        chain.offer(item, true);
    }

    @Override
    public E pollFirst() {
        return chain.poll(true);
    }

    @Override
    public E peekFirst() {
        return chain.peek(true);
    }

    @Override
    public boolean removeFirstOccurrence(Object item) {
        return new ChainIterator<>(chain, true, false).removeEqual(Objects.requireNonNull(item));
    }

    @Override
    public boolean offerLast(E item) {
        return chain.offer(item, false);
    }

    @Override
    public void addLast(E item) {
        chain.offer(item, false);
    }

    @Override
    public E pollLast() {
        return chain.poll(false);
    }

    @Override
    public E peekLast() {
        return chain.peek(false);
    }

    @Override
    public boolean removeLastOccurrence(Object item) {
        return new ChainIterator<>(chain, false, false).removeEqual(Objects.requireNonNull(item));
    }

    @Override
    public boolean remove(Object item) {
        return removeFirstOccurrence(item);
    }

    @Override
    public void push(E item) {
        addFirst(item);
    }

    @Override
    public Iterator<E> descendingIterator() {
        return new ChainIterator<>(chain, false, false);
    }
}
