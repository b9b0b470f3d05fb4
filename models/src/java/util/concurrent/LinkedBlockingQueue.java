package java.util.concurrent;

import java.util.Collection;

/** A queue that may be bounded. */
public class LinkedBlockingQueue<E> extends BlockingChain<E> {
    public LinkedBlockingQueue() {
        super(Integer.MAX_VALUE);
    }

    public LinkedBlockingQueue(int capacity) {
        super(capacity);
    }

    public LinkedBlockingQueue(Collection<? extends E> items) {
        super(Integer.MAX_VALUE);
        for (E item : items) {
            chain.offer(item, false);
        }
    }
}
