package basl.concurrent;

import basl.model.Atomic;
import java.util.Objects;

/** Waiting threads, in the order of their arrival. */
public final class Line {
    private Waiter first;

    @Atomic
    public boolean isEmpty() {
        return first == null;
    }

    @Atomic
    public Waiter first() {
        return first;
    }

    /** The waiter just before this one, or null. */
    @Atomic
    public Waiter ahead(Waiter waiter) {
        Waiter ahead = null;
        for (Waiter other = first; other != waiter; other = other.next) {
            ahead = other;
        }
        return ahead;
    }

    @Atomic
    public Waiter add(Waiter waiter) {
        follow(ahead(null), waiter);
        return waiter;
    }

    @Atomic
    public void remove(Waiter waiter) {
        follow(ahead(waiter), waiter.next);
        waiter.next = null;
    }

    private void follow(Waiter ahead, Waiter behind) {
        if (ahead == null) {
            first = behind;
        } else {
            ahead.next = behind;
        }
    }

    @Atomic
    public int size() {
        int size = 0;
        for (Waiter waiter = first; waiter != null; waiter = waiter.next) {
            size++;
        }
        return size;
    }

    public boolean contains(Thread thread) {
        return find(Objects.requireNonNull(thread)) != null;
    }

    @Atomic
    public Waiter find(Thread thread) {
        Waiter waiter = first;
        while (waiter != null && waiter.thread != thread) {
            waiter = waiter.next;
        }
        return waiter;
    }

    @Atomic
    public Thread[] threads() {
        Thread[] threads = new Thread[size()];
        int index = 0;
        for (Waiter waiter = first; waiter != null; waiter = waiter.next) {
            threads[index++] = waiter.thread;
        }
        return threads;
    }
}
