package java.util.concurrent;

import basl.concurrent.Waits;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;

/** A queue with no room, in which each giver meets a taker. */
public class SynchronousQueue<E> extends DrainableQueue<E> {
    final Handoffs<E> handoffs;

    public SynchronousQueue() {
        this(false);
    }

    public SynchronousQueue(boolean isFair) {
        handoffs = new Handoffs<>(this, isFair);
    }

    private Handoffs.Party<E> giver(E item) {
        return new Handoffs.Party<>(Objects.requireNonNull(item));
    }

    @Override
    public void put(E item) throws InterruptedException {
        handoffs.meetOrWait(giver(item), true, false);
    }

    @Override
    public boolean offer(E item, long timeout, TimeUnit unit) throws InterruptedException {
        return handoffs.meetOrWait(giver(item), timeout > 0, Waits.canExpire(timeout, unit));
    }

    @Override
    public boolean offer(E item) {
        return handoffs.meet(giver(item), false);
    }

    @Override
    public E take() throws InterruptedException {
        Handoffs.Party<E> taker = new Handoffs.Party<>(null);
        handoffs.meetOrWait(taker, true, false);
        return taker.item;
    }

    @Override
    public E poll(long timeout, TimeUnit unit) throws InterruptedException {
        Handoffs.Party<E> taker = new Handoffs.Party<>(null);
        handoffs.meetOrWait(taker, timeout > 0, Waits.canExpire(timeout, unit));
        return taker.item;
    }

    @Override
    public E poll() {
        Handoffs.Party<E> taker = new Handoffs.Party<>(null);
        handoffs.meet(taker, false);
        return taker.item;
    }

    @Override
    int drain(Collection<? super E> sink, int most) {
        int count = 0;
        while (count < most) {
            E item = poll();
            if (item == null) {
                break;
            }
            sink.add(item);
            count++;
        }
        return count;
    }

    @Override
    public E peek() {
        return null;
    }

    @Override
    public int size() {
        return 0;
    }

    @Override
    public int remainingCapacity() {
        return 0;
    }

    @Override
    public void clear() {}

    @Override
    public Iterator<E> iterator() {
        return Collections.emptyIterator();
    }
}
