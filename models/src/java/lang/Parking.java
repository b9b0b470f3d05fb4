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
        if (isAbsolute ? time >= Clock.START_MILLIS + Clock.NEVER / Clock.NANOS_PER_MILLI
                : time == 0 || time >= Clock.NEVER) {
            Monitors.beforeWait(time != 0, 0);
            takePermit(thread, Thread.wakesSpuriously(), false);
            Monitors.afterWait();
            return;
        }
        long nanos = isAbsolute ? Clock.nanosUntil(time) : time;
        long deadline = Timeouts.begin(nanos);
        Monitors.beforeWait(true, 0);
        boolean isWoken = takePermit(thread, Thread.wakesSpuriously(), true);
        long left = Timeouts.end(nanos, deadline, !isWoken);
        Monitors.afterWait();
        if (!isWoken || !Machine.isKnown("spansWaits")) {
            thread.timeWaited += isWoken ? nanos - left : Clock.NEVER;
        }
    }

    /** Whether there was a reason to return, other than the time. */
    @Atomic
    private static boolean takePermit(Thread thread, boolean isSpurious, boolean isTimed) {
        boolean isWoken = isSpurious || thread.hasPermit || Thread.isInterruptPending();
        Object blocker = thread.parkBlocker;
        if (!isWoken && !isTimed && blocker instanceof OwnedPatch lock) {
            Machine.blame(lock.exclusiveOwnerThread, false);
        }
        Machine.await(isWoken || isTimed && Timeouts.isDue(), blocker);
        thread.hasPermit = false;
        return isWoken;
    }

    /** A lock that knows who has it. */
    @Patch("java.util.concurrent.locks.AbstractOwnableSynchronizer")
    static final class OwnedPatch {
        Thread exclusiveOwnerThread;
    }
}
