package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/** The stack of a SynchronousQueue that is not fair, on which a match is one step. */
@Patch("java.util.concurrent.SynchronousQueue")
@Shortcut("inspectsWaiting")
final class HandOffPatch {
    private Pile pile;
    /** The JDK's own. */
    private boolean fair;

    private native Object originalXfer(Object item, long nanos);

    @Before("<init>")
    void create(boolean isFair) {
        pile = new Pile();
    }

    @Replace
    Object xfer(Object item, long nanos) {
        return fair ? originalXfer(item, nanos) : exchange(pile, item, nanos);
    }

    /** Those who wait, who either all give or all take. */
    @Label("a SynchronousQueue")
    private static final class Pile {
        private volatile Offer top;
    }

    /** An item, or null for a request. Once it is matched, it has the item of the other side. */
    private static final class Offer implements ForkJoinPool.ManagedBlocker {
        private final Pile pile;
        private final boolean isTimed;
        private Object item;
        private Offer below;
        private volatile boolean isOver;

        Offer(Pile pile, Object item, boolean isTimed) {
            this.pile = pile;
            this.item = item;
            this.isTimed = isTimed;
        }

        /** Whether it has to wait. */
        @Atomic
        boolean arrive(boolean mayWait) {
            Offer other = pile.top;
            if (other != null && (other.item == null) != (item == null)) {
                pile.top = other.below;
                other.below = null;
                Object given = item;
                item = other.item;
                other.item = given;
                other.isOver = true;
                return false;
            }
            if (mayWait) {
                below = other;
                pile.top = this;
            }
            return mayWait;
        }

        @Override
        public boolean isReleasable() {
            return isOver;
        }

        @Atomic
        @Override
        public boolean block() {
            Machine.await(isOver || Thread.isInterruptPending() || isTimed && Timeouts.isDue(),
                    pile);
            for (Offer other = pile.top; other != null; other = other.below) {
                other.below = other.below == this ? below : other.below;
            }
            pile.top = pile.top == this ? below : pile.top;
            return true;
        }
    }

    /** Gives the item of the other side, or else the same item. */
    private static Object exchange(Pile pile, Object item, long nanos) {
        Offer offer = new Offer(pile, item, nanos < Clock.NEVER);
        if (offer.arrive(nanos > 0)) {
            long deadline = Timeouts.begin(nanos);
            Monitors.beforeWait(offer.isTimed, 0);
            if (offer.isTimed || !(Thread.currentThread() instanceof ForkJoinWorkerThread)) {
                offer.block();
            } else {
                blockWorker(offer);
            }
            Timeouts.end(nanos, deadline, offer.item == item && !Thread.isInterruptPending());
        }
        return offer.item;
    }

    private static void blockWorker(Offer offer) {
        try {
            ForkJoinPool.managedBlock(offer);
        } catch (InterruptedException stopping) {
            offer.block();
        }
    }

    /** In JDK 17, which gives the item that has changed hands, or null. */
    @Patch("java.util.concurrent.SynchronousQueue$TransferStack")
    @Shortcut("inspectsWaiting")
    static final class StackPatch {
        private Pile pile;

        @Before("<init>")
        void create() {
            pile = new Pile();
        }

        @Replace
        Object transfer(Object item, boolean isTimed, long nanos) {
            Object got = exchange(pile, item, isTimed ? nanos : Clock.NEVER);
            return item == null ? got : got == null ? item : null;
        }
    }
}
