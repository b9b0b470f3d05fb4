package java.lang;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;

/** One permit for each thread. */
public final class Parking {
    private Parking() {}

    @Atomic
    public static void unpark(Thread thread) {
        // A permit given before a platform thread starts is lost.
        if (thread.isStarted || thread.isVirtual()) {
            thread.hasPermit = true;
        }
    }

    /** Until a time in milliseconds, or for some nanoseconds, of which zero means for ever. */
    public static void park(boolean isAbsolute, long time) {
        Thread thread = Thread.currentThread();
        if (isAbsolute ? time >= Clock.START_MILLIS + Clock.NEVER / 1_000_000
                : time == 0 || time >= Clock.NEVER) {
            Monitors.beforeWait(time != 0, 0);
            takePermit(thread, Thread.wakesSpuriously());
            Monitors.afterWait();
            return;
        }
        long deadline = isAbsolute ? Clock.deadlineAt(time) : Clock.deadline(time);
        Monitors.beforeWait(true, 0);
        boolean isWoken = takePermit(thread, true);
        Monitors.afterWait();
        if (!isWoken) {
            thread.timeWaited += Clock.NEVER;
            Clock.reach(deadline);
        }
    }

    /** Whether there was a reason to return. */
    @Atomic
    private static boolean takePermit(Thread thread, boolean mayReturn) {
        boolean isWoken = thread.hasPermit || Thread.isInterruptPending();
        Object blocker = thread.parkBlocker;
        if (!isWoken && !mayReturn && blocker instanceof OwnedPatch lock) {
            Machine.blame(lock.exclusiveOwnerThread, false);
        }
        Machine.await(isWoken || mayReturn, blocker);
        thread.hasPermit = false;
        return isWoken;
    }

    /** A lock that knows who has it. */
    @Patch("java.util.concurrent.locks.AbstractOwnableSynchronizer")
    static final class OwnedPatch {
        Thread exclusiveOwnerThread;
    }
}
