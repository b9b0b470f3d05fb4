package java.util.concurrent;

import java.util.Collection;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A bounded queue. Fairness only orders arrivals, and those are explored in every order anyway. */
public class ArrayBlockingQueue<E> extends BlockingChain<E> {
    public ArrayBlockingQueue(int capacity) {
        super(capacity);
    }

    public ArrayBlockingQueue(int capacity, boolean isFair) {
        super(capacity);
    }

    public ArrayBlockingQueue(int capacity, boolean isFair, Collection<? extends E> items) {
        super(capacity);
        for (E item : items) {
            if (!chain.offer(item, false)) {
                throw new IllegalArgumentException();
            }
        }
    }

    @Override
    public void forEach(Consumer<? super E> action) {
        whileHeld(() -> {
            super.forEach(action);
            return null;
        });
    }

    @Override
    public boolean removeIf(Predicate<? super E> filter) {
        return whileHeld(() -> super.removeIf(filter));
    }

    @Override
    public Iterator<E> iterator() {
        return new ChainIterator<>(chain, true, true);
    }
}
