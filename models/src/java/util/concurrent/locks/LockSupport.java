package java.util.concurrent.locks;

import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;

/** One permit for each thread. */
public class LockSupport {
    private LockSupport() {}

    @Atomic
    public static void unpark(Thread thread) {
        // A permit given before the thread starts is lost.
        if (thread != null && thread.isAlive()) {
            thread.hasPermit = true;
            thread.isPermitAtRisk = false;
        }
    }

    public static void park() {
        park(null);
    }

    public static void park(Object blocker) {
        CommonPoolThread.beforeWait(false);
        takePermit(blocker, Thread.wakesSpuriously());
    }

    public static void parkNanos(long nanos) {
        parkNanos(null, nanos);
    }

    public static void parkNanos(Object blocker, long nanos) {
        if (nanos == Long.MAX_VALUE) {
            park(blocker);
        } else if (nanos > 0) {
            takePermit(blocker, true);
        }
    }

    public static void parkUntil(long deadline) {
        parkUntil(null, deadline);
    }

    public static void parkUntil(Object blocker, long deadline) {
        takePermit(blocker, true);
    }

    @Atomic
    private static void takePermit(Object blocker, boolean mayReturn) {
        Thread thread = Thread.currentThread();
        Waits.until(thread.hasPermit, mayReturn, blocker != null ? blocker : thread);
        if (thread.hasPermit && thread.isPermitAtRisk && !mayReturn) {
            Machine.doubt("a lock or a wait may have used up the permit that park needs; "
                    + "test the condition again after it, just before parking");
        }
        thread.hasPermit = false;
    }
}
