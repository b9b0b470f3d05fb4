package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Machine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the blocking queues that keep their elements in order of arrival do alike. */
abstract class BlockingChain<E> extends DrainableQueue<E> {
    /** How many elements the real linked queues fetch at once for a bulk operation. */
    private static final int BATCH = 64;

    final Chain<E> chain;

    BlockingChain(int capacity) {
        chain = new Chain<>(this, capacity);
    }

    @Override
    public boolean offer(E item) {
        return chain.offer(item, false);
    }

    @Override
    public boolean offer(E item, long timeout, TimeUnit unit) throws InterruptedException {
        Waits.checkInterrupt();
        return chain.put(item, false, Waits.canExpire(timeout, unit));
    }

    @Override
    public void put(E item) throws InterruptedException {
        Waits.checkInterrupt();
        chain.put(item, false, false);
    }

    @Override
    public E poll() {
        return chain.poll(true);
    }

    @Override
    public E poll(long timeout, TimeUnit unit) throws InterruptedException {
        Waits.checkInterrupt();
        return chain.take(true, Waits.canExpire(timeout, unit));
    }

    @Override
    public E take() throws InterruptedException {
        Waits.checkInterrupt();
        return chain.take(true, false);
    }

    @Override
    public E peek() {
        return chain.peek(true);
    }

    @Override
    public int size() {
        return chain.size();
    }

    @Override
    public int remainingCapacity() {
        return chain.capacity - chain.size();
    }

    @Override
    public void clear() {
        chain.clear();
    }

    @Override
    public Object[] toArray() {
        return chain.toArray();
    }

    @Override
    public <T> T[] toArray(T[] array) {
        return Arrays.asList(chain.toArray()).toArray(array);
    }

    @Override
    public boolean contains(Object item) {
        return item != null && whileHeld(() -> super.contains(item));
    }

    @Override
    public boolean remove(Object item) {
        return removeHeld(item, true);
    }

    final boolean removeHeld(Object item, boolean isForward) {
        return whileHeld(() -> new ChainIterator<>(chain, isForward, false).removeEqual(item));
    }

    @Override
    int drain(Collection<? super E> sink, int most) {
        return whileHeld(() -> {
            int count = 0;
            for (E item = chain.peek(true); item != null && count < most; item = chain.peek(true)) {
                sink.add(item);
                chain.poll(true);
                count++;
            }
            return count;
        });
    }

    @Override
    public void forEach(Consumer<? super E> action) {
        Objects.requireNonNull(action);
        for (Chain.Link<E> link : batch()) {
            action.accept(link.item);
        }
    }

    /** Tests every element first, and then removes in one go. */
    @Override
    public boolean removeIf(Predicate<? super E> filter) {
        Objects.requireNonNull(filter);
        List<Chain.Link<E>> doomed = new ArrayList<>();
        for (Chain.Link<E> link : batch()) {
            if (filter.test(link.item)) {
                doomed.add(link);
            }
        }
        return !doomed.isEmpty() && whileHeld(() -> {
            boolean isChanged = false;
            for (Chain.Link<E> link : doomed) {
                isChanged |= chain.unlink(link);
            }
            return isChanged;
        });
    }

    @Override
    public boolean removeAll(Collection<?> items) {
        return removeIf(items::contains);
    }

    @Override
    public boolean retainAll(Collection<?> items) {
        Objects.requireNonNull(items);
        return removeIf(item -> !items.contains(item));
    }

    private Chain.Link<E>[] batch() {
        Chain.Link<E>[] links = chain.links();
        if (links.length > BATCH && !(this instanceof ArrayBlockingQueue)) {
            Machine.doubt("a bulk operation on a long linked queue is not atomic; use an iterator");
        }
        return links;
    }

    @Override
    public Iterator<E> iterator() {
        return new ChainIterator<>(chain, true, false);
    }

    @Override
    public Spliterator<E> spliterator() {
        return Spliterators.spliterator(this, ChainQueue.CHARACTERISTICS);
    }

    @Override
    public String toString() {
        return whileHeld(super::toString);
    }

    final <T> T whileHeld(Supplier<T> action) {
        Thread outer = chain.hold();
        try {
            return action.get();
        } finally {
            chain.letGo(outer);
        }
    }
}
