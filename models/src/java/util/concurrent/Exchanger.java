package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;

/** A place where two threads swap values. */
public class Exchanger<V> {
    private Offer<V> waiting;

    /** What a thread brings, and then what it takes away. */
    private static final class Offer<V> {
        volatile V item;

        Offer(V item) {
            this.item = item;
        }
    }

    public Exchanger() {}

    public V exchange(V item) throws InterruptedException {
        Offer<V> offer = new Offer<>(item);
        swap(offer, false);
        return offer.item;
    }

    public V exchange(V item, long timeout, TimeUnit unit)
            throws InterruptedException, TimeoutException {
        Offer<V> offer = new Offer<>(item);
        if (!swap(offer, Waits.canExpire(timeout, unit))) {
            throw new TimeoutException();
        }
        return offer.item;
    }

    private boolean swap(Offer<V> offer, boolean isTimed) throws InterruptedException {
        CommonPoolThread.beforeWait(isTimed);
        // The real class looks for a partner before it looks at the flag.
        return Waits.conclude(arrive(offer) || awaitPartner(offer, isTimed));
    }

    @Atomic
    private boolean arrive(Offer<V> offer) {
        Offer<V> partner = waiting;
        if (partner == null) {
            waiting = offer;
            return false;
        }
        V item = partner.item;
        partner.item = offer.item;
        offer.item = item;
        waiting = null;
        return true;
    }

    @Atomic
    private boolean awaitPartner(Offer<V> offer, boolean isTimed) {
        if (Waits.until(waiting != offer, isTimed, this)) {
            return true;
        }
        waiting = null;
        return false;
    }
}
