package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Label;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A PriorityQueue under a lock, since every change calls the user's comparison. */
public class PriorityBlockingQueue<E> extends DrainableQueue<E> {
    private final Heap<E> heap;

    /** Its monitor guards it. */
    @Label("{queue}")
    private static final class Heap<E> {
        final Object queue;
        final PriorityQueue<E> items;

        Heap(Object queue, PriorityQueue<E> items) {
            this.queue = queue;
            this.items = items;
        }
    }

    public PriorityBlockingQueue() {
        this(1, null);
    }

    public PriorityBlockingQueue(int capacity) {
        this(capacity, null);
    }

    public PriorityBlockingQueue(int capacity, Comparator<? super E> comparator) {
        heap = new Heap<>(this, new PriorityQueue<>(Math.min(capacity, 4), comparator));
    }

    public PriorityBlockingQueue(Collection<? extends E> items) {
        if (items instanceof PriorityBlockingQueue<? extends E> other) {
            synchronized (other.heap) {
                heap = new Heap<>(this, new PriorityQueue<>(other.heap.items));
            }
        } else {
            heap = new Heap<>(this, new PriorityQueue<>(items));
        }
    }

    @Override
    public boolean offer(E item) {
        synchronized (heap) {
            heap.items.offer(item);
            heap.notifyAll();
            return true;
        }
    }

    @Override
    public boolean offer(E item, long timeout, TimeUnit unit) {
        return offer(item);
    }

    @Override
    public void put(E item) {
        offer(item);
    }

    @Override
    public E poll() {
        synchronized (heap) {
            return heap.items.poll();
        }
    }

    @Override
    public E poll(long timeout, TimeUnit unit) throws InterruptedException {
        return awaitItem(Waits.canExpire(timeout, unit));
    }

    @Override
    public E take() throws InterruptedException {
        return awaitItem(false);
    }

    private E awaitItem(boolean isTimed) throws InterruptedException {
        Waits.checkInterrupt();
        synchronized (heap) {
            while (!isTimed && heap.items.isEmpty()) {
                heap.wait();
            }
            E item = heap.items.poll();
            Waits.conclude(item != null);
            return item;
        }
    }

    @Override
    public E peek() {
        synchronized (heap) {
            return heap.items.peek();
        }
    }

    @Override
    public int size() {
        synchronized (heap) {
            return heap.items.size();
        }
    }

    @Override
    public int remainingCapacity() {
        return Integer.MAX_VALUE;
    }

    public Comparator<? super E> comparator() {
        return heap.items.comparator();
    }

    @Override
    public boolean contains(Object item) {
        synchronized (heap) {
            return heap.items.contains(item);
        }
    }

    @Override
    public boolean remove(Object item) {
        synchronized (heap) {
            return heap.items.remove(item);
        }
    }

    @Override
    public boolean removeIf(Predicate<? super E> filter) {
        synchronized (heap) {
            return heap.items.removeIf(filter);
        }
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

    @Override
    public void forEach(Consumer<? super E> action) {
        synchronized (heap) {
            heap.items.forEach(action);
        }
    }

    @Override
    public void clear() {
        synchronized (heap) {
            heap.items.clear();
        }
    }

    @Override
    int drain(Collection<? super E> sink, int most) {
        synchronized (heap) {
            int count = 0;
            while (count < most && !heap.items.isEmpty()) {
                sink.add(heap.items.peek());
                heap.items.poll();
                count++;
            }
            return count;
        }
    }

    @Override
    public Object[] toArray() {
        synchronized (heap) {
            return heap.items.toArray();
        }
    }

    @Override
    public <T> T[] toArray(T[] array) {
        synchronized (heap) {
            return heap.items.toArray(array);
        }
    }

    @Override
    public Spliterator<E> spliterator() {
        return Spliterators.spliterator(toArray(), Spliterator.NONNULL);
    }

    @Override
    public Iterator<E> iterator() {
        Object[] snapshot = toArray();
        return new Iterator<>() {
            private int index;
            private boolean canRemove;

            @Override
            public boolean hasNext() {
                return index < snapshot.length;
            }

            @Override
            @SuppressWarnings("unchecked")
            public E next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                canRemove = true;
                return (E) snapshot[index++];
            }

            @Override
            public void remove() {
                if (!canRemove) {
                    throw new IllegalStateException();
                }
                canRemove = false;
                removeSame(snapshot[index - 1]);
            }
        };
    }

    private void removeSame(Object item) {
        synchronized (heap) {
            for (Iterator<E> items = heap.items.iterator(); items.hasNext();) {
                if (items.next() == item) {
                    items.remove();
                    return;
                }
            }
        }
    }
}
