package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/** The slot of JDK 17 and 21, without the thousand spins that a pseudo-random number counts. */
@Patch("java.util.concurrent.Exchanger")
@Shortcut("inspectsWaiting")
final class ExchangerPatch {
    private static Object TIMED_OUT;

    private volatile Exchanger.Node slot;

    /** Gives null after an interrupt, whose flag it leaves. */
    @Replace
    Object slotExchange(Object item, boolean isTimed, long nanos) {
        if (Thread.isInterruptPending()) {
            return null;
        }
        Exchanger.Node offer = new Exchanger.Node();
        offer.item = item;
        Object other = meet(offer);
        if (other != null) {
            return other;
        }
        long limit = isTimed ? nanos : Clock.NEVER;
        long deadline = Timeouts.begin(limit);
        Monitors.beforeWait(limit < Clock.NEVER, 0);
        other = awaitMatch(offer, limit < Clock.NEVER);
        boolean hasExpired = other == null && !Thread.isInterruptPending();
        Timeouts.end(limit, deadline, hasExpired);
        return hasExpired ? TIMED_OUT : other;
    }

    @Atomic
    private Object meet(Exchanger.Node offer) {
        Exchanger.Node waiting = slot;
        slot = waiting == null ? offer : null;
        if (waiting == null) {
            return null;
        }
        waiting.match = offer.item;
        return waiting.item;
    }

    @Atomic
    private Object awaitMatch(Exchanger.Node offer, boolean isTimed) {
        Machine.await(offer.match != null || Thread.isInterruptPending()
                || isTimed && Timeouts.isDue(), this);
        if (offer.match == null) {
            slot = null;
        }
        return offer.match;
    }
}
