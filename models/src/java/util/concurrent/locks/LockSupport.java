package java.util.concurrent.locks;

import basl.concurrent.Waits;
import basl.model.Atomic;

/** One permit for each thread. */
public class LockSupport {
    private LockSupport() {}

    @Atomic
    public static void unpark(Thread thread) {
        // A permit given before the thread starts is lost.
        if (thread != null && thread.isAlive()) {
            thread.hasPermit = true;
        }
    }

    public static void park() {
        park(null);
    }

    public static void park(Object blocker) {
        takePermit(blocker, Thread.wakesSpuriously());
    }

    public static void parkNanos(long nanos) {
        parkNanos(null, nanos);
    }

    public static void parkNanos(Object blocker, long nanos) {
        if (nanos > 0) {
            takePermit(blocker, nanos < Long.MAX_VALUE || Thread.wakesSpuriously());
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
        thread.hasPermit = false;
    }
}
