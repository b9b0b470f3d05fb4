package basl.concurrent;

import basl.model.Atomic;
import basl.model.Machine;

/**
 * A resource with a line, of which only the first may take it, though a newcomer may be allowed to
 * go ahead. The methods that subclasses supply run inside atomic calls.
 */
public abstract class Turnstile {
    public final Line line = new Line();
    private final Object subject;

    protected Turnstile(Object subject) {
        this.subject = subject;
    }

    protected abstract boolean isAvailable(int request);

    protected abstract void take(int request);

    /** Whether a newcomer goes ahead of a line that is not empty. */
    protected abstract boolean barges(int request);

    /** Whether being first in line could show. If not, waiting is the same as arriving late. */
    protected boolean needsPlace(int request) {
        return true;
    }

    protected void blameHolders(int request, boolean isFirm) {}

    /** Takes the resource if it is there, whoever waits. */
    @Atomic
    public final boolean seize(int request) {
        if (!isAvailable(request)) {
            return false;
        }
        take(request);
        return true;
    }

    public final void acquire(int request) {
        CommonPoolThread.beforeWait(false);
        Waiter waiter = arrive(request, false, false);
        if (waiter != null) {
            awaitTurn(waiter);
        }
        Waits.riskPermit();
    }

    public final boolean acquireInterruptibly(int request, boolean isTimed)
            throws InterruptedException {
        CommonPoolThread.beforeWait(isTimed);
        Waits.checkInterrupt();
        Waiter waiter = arrive(request, isTimed, Machine.mayInterrupt());
        return Waits.conclude(waiter == null || leave(waiter, isTimed, Machine.mayInterrupt()));
    }

    public final void awaitTurn(Waiter waiter) {
        leave(waiter, false, false);
    }

    /** The thread's place in line, or null if it has the resource already. */
    @Atomic
    private Waiter arrive(int request, boolean isTimed, boolean isInterruptible) {
        boolean mayQuit = isTimed || isInterruptible && Thread.isInterruptPending();
        boolean mustQueue = needsPlace(request) || !line.isEmpty();
        Machine.await(mustQueue || mayQuit || isAvailable(request), subject);
        if ((line.isEmpty() || barges(request)) && seize(request)) {
            return null;
        }
        return line.add(new Waiter(request));
    }

    @Atomic
    private boolean leave(Waiter waiter, boolean isTimed, boolean isInterruptible) {
        boolean isServed = line.first() == waiter && isAvailable(waiter.request);
        boolean mayQuit = isTimed || isInterruptible && Thread.isInterruptPending();
        if (!isServed && !mayQuit) {
            blame(waiter, !isInterruptible);
        }
        Machine.await(isServed || mayQuit, subject);
        line.remove(waiter);
        return isServed && seize(waiter.request);
    }

    private void blame(Waiter waiter, boolean isFirm) {
        blameHolders(waiter.request, isFirm);
        Waiter ahead = line.ahead(waiter);
        if (ahead != null) {
            Machine.blame(ahead.thread, isFirm);
        }
    }
}
