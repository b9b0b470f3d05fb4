package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;
import java.util.Objects;

/** The contents of a concurrent queue or deque. */
@Label("{queue}")
final class Chain<E> implements WorkSource<E> {
    final Object queue;
    final int capacity;
    private Link<E> first;
    private Link<E> last;
    private int size;
    /** The thread that runs the user's code where the real queue would hold its lock. */
    private Thread holder;

    /** A removed link keeps its neighbours, for an iterator that stands on it. */
    static final class Link<E> {
        final E item;
        private Link<E> next;
        private Link<E> previous;
        private boolean isRemoved;

        Link(E item) {
            this.item = item;
        }

        private Link<E> neighbour(boolean isForward) {
            return isForward ? next : previous;
        }
    }

    Chain(Object queue, int capacity) {
        if (capacity <= 0) {
            throw new IllegalArgumentException();
        }
        this.queue = queue;
        this.capacity = capacity;
    }

    private void enter() {
        Machine.await(holder == null || holder == Thread.currentThread(), queue);
    }

    /** Keeps other threads out, and gives what to pass to {@link #letGo}. */
    @Atomic
    Thread hold() {
        enter();
        Thread outer = holder;
        holder = Thread.currentThread();
        return outer;
    }

    @Atomic
    void letGo(Thread outer) {
        holder = outer;
    }

    @Atomic
    int size() {
        enter();
        return size;
    }

    boolean offer(E item, boolean atFront) {
        return link(Objects.requireNonNull(item), atFront);
    }

    @Atomic
    private boolean link(E item, boolean atFront) {
        enter();
        if (size == capacity) {
            return false;
        }
        Link<E> link = new Link<>(item);
        Link<E> before = atFront ? null : last;
        connect(link, atFront ? first : null);
        connect(before, link);
        size++;
        return true;
    }

    private void connect(Link<E> before, Link<E> after) {
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
    }

    /** Whether the link was still there. */
    @Atomic
    boolean unlink(Link<E> link) {
        enter();
        if (link.isRemoved) {
            return false;
        }
        connect(link.previous, link.next);
        link.isRemoved = true;
        size--;
        return true;
    }

    @Atomic
    E poll(boolean atFront) {
        enter();
        Link<E> link = atFront ? first : last;
        return link != null && unlink(link) ? link.item : null;
    }

    @Atomic
    E peek(boolean atFront) {
        enter();
        Link<E> link = atFront ? first : last;
        return link == null ? null : link.item;
    }

    @Atomic
    void clear() {
        enter();
        while (first != null) {
            unlink(first);
        }
    }

    @Atomic
    Object[] toArray() {
        enter();
        Object[] items = new Object[size];
        int index = 0;
        for (Link<E> link = first; link != null; link = link.next) {
            items[index++] = link.item;
        }
        return items;
    }

    @Atomic
    @SuppressWarnings("unchecked")
    Link<E>[] links() {
        enter();
        Link<E>[] links = (Link<E>[]) new Link<?>[size];
        int index = 0;
        for (Link<E> link = first; link != null; link = link.next) {
            links[index++] = link;
        }
        return links;
    }

    /** The link that an iterator comes to from this one, or from the start if that is null. */
    @Atomic
    Link<E> after(Link<E> from, boolean isForward) {
        enter();
        Link<E> link = from;
        while (link != null && link.isRemoved) {
            link = link.neighbour(!isForward);
        }
        if (link == null) {
            return isForward ? first : last;
        }
        // From a link that was cut off the far end, some queues find what came later and some not.
        boolean isCutOff = link != from && from.neighbour(isForward) == null;
        Link<E> next = link.neighbour(isForward);
        return next != null && isCutOff && Machine.choose(0, 1) == 0 ? null : next;
    }

    boolean put(E item, boolean atFront, boolean isTimed) throws InterruptedException {
        return Waits.conclude(awaitRoom(Objects.requireNonNull(item), atFront, isTimed));
    }

    @Atomic
    private boolean awaitRoom(E item, boolean atFront, boolean isTimed) {
        Waits.until(size < capacity, isTimed, queue);
        return link(item, atFront);
    }

    E take(boolean atFront, boolean isTimed) throws InterruptedException {
        E item = awaitItem(atFront, isTimed);
        Waits.conclude(item != null);
        return item;
    }

    @Atomic
    private E awaitItem(boolean atFront, boolean isTimed) {
        Waits.until(size > 0, isTimed, queue);
        return poll(atFront);
    }

    @Override
    public boolean offerWork(E task) {
        return link(task, false);
    }

    @Override
    public boolean hasWork() {
        return size > 0;
    }

    @Atomic
    @Override
    public E takeWork(Idler idler) {
        Machine.await(size > 0 || idler.mayGiveUp(), queue);
        return idler.isStopped() ? null : poll(true);
    }
}
