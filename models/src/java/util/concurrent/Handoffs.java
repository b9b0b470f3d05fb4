package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;

/** The threads that wait at a SynchronousQueue: all to give, or all to take. */
final class Handoffs<E> implements WorkSource<E> {
    private final Object queue;
    private final boolean isFair;
    private final Chain<Party<E>> waiting;

    /** A giver begins with an item and a taker without. Meeting swaps them. */
    static final class Party<E> {
        final boolean isGiver;
        volatile E item;

        Party(E item) {
            isGiver = item != null;
            this.item = item;
        }

        boolean isMatched() {
            return isGiver == (item == null);
        }
    }

    Handoffs(Object queue, boolean isFair) {
        this.queue = queue;
        this.isFair = isFair;
        waiting = new Chain<>(queue, Integer.MAX_VALUE);
    }

    /** Whether a partner was waiting. */
    @Atomic
    boolean meet(Party<E> party, boolean waits) {
        Party<E> partner = waiting.peek(true);
        if (partner == null || partner.isGiver == party.isGiver) {
            if (waits) {
                waiting.offer(party, !isFair);
            }
            return false;
        }
        waiting.poll(true);
        E item = party.item;
        party.item = partner.item;
        partner.item = item;
        return true;
    }

    boolean meetOrWait(Party<E> party, boolean waits, boolean isTimed) throws InterruptedException {
        return Waits.conclude(meet(party, waits) || waits && awaitPartner(party, isTimed));
    }

    @Atomic
    private boolean awaitPartner(Party<E> party, boolean isTimed) {
        Waits.until(party.isMatched(), isTimed, queue);
        return leave(party);
    }

    /** Whether the party had been matched. */
    private boolean leave(Party<E> party) {
        if (party.isMatched()) {
            return true;
        }
        Chain.Link<Party<E>> link = waiting.after(null, true);
        while (link.item != party) {
            link = waiting.after(link, true);
        }
        waiting.unlink(link);
        return false;
    }

    @Override
    public boolean offerWork(E task) {
        return meet(new Party<>(task), false);
    }

    @Override
    public boolean hasWork() {
        return false;
    }

    @Override
    public E takeWork(Idler idler) {
        Party<E> party = new Party<>(null);
        return beginIdling(party, idler) ? awaitWork(party, idler) : party.item;
    }

    @Atomic
    private boolean beginIdling(Party<E> party, Idler idler) {
        return !idler.isStopped() && !meet(party, true);
    }

    @Atomic
    private E awaitWork(Party<E> party, Idler idler) {
        Machine.await(party.isMatched() || idler.mayGiveUp(), queue);
        leave(party);
        return party.item;
    }
}
