package java.util.concurrent;

import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;

/** A deque that never blocks. */
public class ConcurrentLinkedDeque<E> extends ChainQueue<E> implements Deque<E> {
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
    public E removeFirst() {
        return present(pollFirst());
    }

    @Override
    public E peekFirst() {
        return chain.peek(true);
    }

    @Override
    public E getFirst() {
        return present(peekFirst());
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
    public E removeLast() {
        return present(pollLast());
    }

    @Override
    public E peekLast() {
        return chain.peek(false);
    }

    @Override
    public E getLast() {
        return present(peekLast());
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
    public E pop() {
        return removeFirst();
    }

    @Override
    public Iterator<E> descendingIterator() {
        return new ChainIterator<>(chain, false, false);
    }

    private static <E> E present(E item) {
        if (item == null) {
            throw new NoSuchElementException();
        }
        return item;
    }
}
