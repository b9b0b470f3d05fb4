package java.util.concurrent;

import basl.model.Atomic;
import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;

/** What the lock-free queues do alike. Whatever visits every element takes a step for each. */
abstract class ChainQueue<E> extends AbstractQueue<E> implements Serializable {
    static final int CHARACTERISTICS =
            Spliterator.ORDERED | Spliterator.NONNULL | Spliterator.CONCURRENT;

    final Chain<E> chain = new Chain<>(this, Integer.MAX_VALUE);

    @Override
    public boolean offer(E item) {
        return chain.offer(item, false);
    }

    @Override
    public boolean addAll(Collection<? extends E> items) {
        if (items == this) {
            throw new IllegalArgumentException();
        }
        Chain<E> batch = new Chain<>(this, Integer.MAX_VALUE);
        for (E item : items) {
            batch.offer(item, false);
        }
        return append(batch);
    }

    @Atomic
    private boolean append(Chain<E> batch) {
        boolean isChanged = batch.size() > 0;
        while (batch.size() > 0) {
            chain.offer(batch.poll(true), false);
        }
        return isChanged;
    }

    @Override
    public E poll() {
        return chain.poll(true);
    }

    @Override
    public E peek() {
        return chain.peek(true);
    }

    @Override
    public boolean isEmpty() {
        return chain.size() == 0;
    }

    @Override
    public int size() {
        int size = 0;
        Chain.Link<E> link = chain.after(null, true);
        while (link != null) {
            size++;
            link = chain.after(link, true);
        }
        return size;
    }

    @Override
    public boolean remove(Object item) {
        return new ChainIterator<>(chain, true, false).removeEqual(item);
    }

    @Override
    public Object[] toArray() {
        return visited().toArray();
    }

    @Override
    public <T> T[] toArray(T[] array) {
        return visited().toArray(array);
    }

    private List<E> visited() {
        List<E> items = new ArrayList<>();
        new ChainIterator<>(chain, true, false).forEachRemaining(items::add);
        return items;
    }

    @Override
    public Iterator<E> iterator() {
        return new ChainIterator<>(chain, true, false);
    }

    @Override
    public Spliterator<E> spliterator() {
        return Spliterators.spliterator(this, CHARACTERISTICS);
    }
}
