package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;

/** A meeting point. While the last thread to arrive runs the action, all others are kept out. */
public class CyclicBarrier {
    private static final int BROKEN = -1;
    private static final int INTERRUPTED = -2;
    private static final int EXPIRED = -3;

    private final int parties;
    private final Runnable action;
    private Round round = new Round();
    private Thread actor;

    private static final class Round {
        int arrived;
        boolean isBroken;
    }

    /** A thread's arrival: its index, or why it failed. */
    private record Ticket(Round round, int outcome) {}

    public CyclicBarrier(int parties) {
        this(parties, null);
    }

    public CyclicBarrier(int parties, Runnable action) {
        if (parties <= 0) {
            throw new IllegalArgumentException();
        }
        this.parties = parties;
        this.action = action;
    }

    public int await() throws InterruptedException, BrokenBarrierException {
        return meet(false, true);
    }

    public int await(long timeout, TimeUnit unit)
            throws InterruptedException, BrokenBarrierException, TimeoutException {
        int outcome = meet(Waits.canExpire(timeout, unit), timeout > 0);
        if (outcome == EXPIRED) {
            throw new TimeoutException();
        }
        return outcome;
    }

    private int meet(boolean isTimed, boolean mayWait)
            throws InterruptedException, BrokenBarrierException {
        Ticket ticket = arrive(mayWait);
        int outcome = ticket.outcome > 0 ? leave(ticket, isTimed) : ticket.outcome;
        Waits.riskPermit();
        if (outcome == 0 && action != null) {
            act();
        } else if (outcome == BROKEN) {
            throw new BrokenBarrierException();
        } else if (outcome == INTERRUPTED) {
            throw new InterruptedException();
        }
        return outcome;
    }

    private boolean isOpen() {
        return actor == null || actor == Thread.currentThread();
    }

    private void enter() {
        Machine.blame(actor, true);
        Machine.await(isOpen(), this);
    }

    @Atomic
    private Ticket arrive(boolean mayWait) {
        enter();
        if (round.isBroken) {
            return new Ticket(null, BROKEN);
        }
        if (Thread.interrupted()) {
            return new Ticket(null, breakFor(INTERRUPTED));
        }
        int index = parties - ++round.arrived;
        if (index > 0) {
            return new Ticket(round, mayWait ? index : breakFor(EXPIRED));
        }
        if (action == null) {
            round = new Round();
        } else {
            actor = Thread.currentThread();
        }
        return new Ticket(null, 0);
    }

    @Atomic
    private int leave(Ticket ticket, boolean isTimed) {
        enter();
        Waits.until(ticket.round.isBroken || ticket.round != round, isTimed, this);
        if (ticket.round.isBroken) {
            return BROKEN;
        }
        if (ticket.round != round) {
            return ticket.outcome;
        }
        return breakFor(Thread.interrupted() ? INTERRUPTED : EXPIRED);
    }

    private int breakFor(int reason) {
        round.isBroken = true;
        round.arrived = 0;
        return reason;
    }

    private void act() {
        boolean hasSucceeded = false;
        try {
            action.run();
            hasSucceeded = true;
        } finally {
            endAction(hasSucceeded);
        }
    }

    @Atomic
    private void endAction(boolean hasSucceeded) {
        actor = null;
        if (hasSucceeded) {
            round = new Round();
        } else {
            breakFor(BROKEN);
        }
    }

    @Atomic
    public void reset() {
        enter();
        breakFor(BROKEN);
        round = new Round();
    }

    @Atomic
    public boolean isBroken() {
        enter();
        return round.isBroken;
    }

    @Atomic
    public int getNumberWaiting() {
        enter();
        return round.arrived;
    }

    public int getParties() {
        return parties;
    }
}
