package basl.concurrent;

import basl.model.Machine;
import java.util.concurrent.TimeUnit;

/** What every wait that an interrupt or a time-out can end has in common. */
public final class Waits {
    private Waits() {}

    /** Whether a time-out can pass. The longest, 292 years, is the idiom for having none. */
    public static boolean canExpire(long timeout, TimeUnit unit) {
        return unit.toNanos(timeout) < Long.MAX_VALUE;
    }

    public static void checkInterrupt() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    /** In an atomic call: blocks until ready, out of time or interrupted, and says if ready. */
    public static boolean until(boolean isReady, boolean isTimed, Object subject) {
        Machine.await(isReady || isTimed || Thread.isInterruptPending(), subject);
        return isReady;
    }

    /** Comes after a wait in which the real class may park, and so use up the thread's permit. */
    public static void riskPermit() {
        Thread.currentThread().isPermitAtRisk = true;
    }

    /** Ends a wait: one that did not succeed was interrupted, or else it timed out. */
    public static boolean conclude(boolean hasSucceeded) throws InterruptedException {
        riskPermit();
        if (!hasSucceeded) {
            checkInterrupt();
        }
        return hasSucceeded;
    }
}
