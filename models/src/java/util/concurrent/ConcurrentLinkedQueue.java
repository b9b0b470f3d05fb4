package java.util.concurrent;

import java.util.Collection;

/** A queue that never blocks. */
public class ConcurrentLinkedQueue<E> extends ChainQueue<E> {
    public ConcurrentLinkedQueue() {}

    public ConcurrentLinkedQueue(Collection<? extends E> items) {
        for (E item : items) {
            chain.offer(item, false);
        }
    }
}
