package java.util.concurrent;

import basl.concurrent.Waits;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;

/** A deque that may be bounded. An untimed call that need not wait ignores an interrupt. */
public class LinkedBlockingDeque<E> extends BlockingChain<E>
        implements BlockingDeque<E>, InsistentDeque<E> {
    public LinkedBlockingDeque() {
        super(Integer.MAX_VALUE);
    }

    public LinkedBlockingDeque(int capacity) {
        super(capacity);
    }

    public LinkedBlockingDeque(Collection<? extends E> items) {
        super(Integer.MAX_VALUE);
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
        if (!offerFirst(item)) {
            throw new IllegalStateException("Deque full");
        }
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
        return removeHeld(item, true);
    }

    @Override
    public void putFirst(E item) throws InterruptedException {
        chain.put(item, true, false);
    }

    @Override
    public boolean offerFirst(E item, long timeout, TimeUnit unit) throws InterruptedException {
        Waits.checkInterrupt();
        return chain.put(item, true, Waits.canExpire(timeout, unit));
    }

    @Override
    public E takeFirst() throws InterruptedException {
        return chain.take(true, false);
    }

    @Override
    public E pollFirst(long timeout, TimeUnit unit) throws InterruptedException {
        Waits.checkInterrupt();
        return chain.take(true, Waits.canExpire(timeout, unit));
    }

    @Override
    public boolean offerLast(E item) {
        return chain.offer(item, false);
    }

    @Override
    public void addLast(E item) {
        if (!offerLast(item)) {
            throw new IllegalStateException("Deque full");
        }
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
        return removeHeld(item, false);
    }

    @Override
    public void putLast(E item) throws InterruptedException {
        chain.put(item, false, false);
    }

    @Override
    public boolean offerLast(E item, long timeout, TimeUnit unit) throws InterruptedException {
        Waits.checkInterrupt();
        return chain.put(item, false, Waits.canExpire(timeout, unit));
    }

    @Override
    public E takeLast() throws InterruptedException {
        return chain.take(false, false);
    }

    @Override
    public E pollLast(long timeout, TimeUnit unit) throws InterruptedException {
        Waits.checkInterrupt();
        return chain.take(false, Waits.canExpire(timeout, unit));
    }

    @Override
    public boolean add(E item) {
        addLast(item);
        return true;
    }

    @Override
    public void put(E item) throws InterruptedException {
        putLast(item);
    }

    @Override
    public E take() throws InterruptedException {
        return takeFirst();
    }

    @Override
    public boolean addAll(Collection<? extends E> items) {
        if (items == this) {
            throw new IllegalArgumentException();
        }
        List<E> batch = List.copyOf(items);
        // It is atomic only if there is room for all.
        boolean fits = batch.size() <= chain.capacity
                && whileHeld(() -> batch.size() <= remainingCapacity() && super.addAll(batch));
        return fits || super.addAll(batch);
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
