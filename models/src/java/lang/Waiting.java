package java.lang;

import basl.model.Atomic;
import basl.model.Machine;

/** Joining and sleeping. */
final class Waiting {
    private Waiting() {}

    static void join(Thread thread, boolean isTimed, boolean isLong, long nanos)
            throws InterruptedException {
        thread.passMonitor();
        if (!thread.isStarted) {
            return;
        }
        // Joining is waiting on the thread's monitor, which lets go of it.
        int holds = thread.isVirtual() ? 0 : Machine.holds(thread);
        for (int i = 0; i < holds; i++) {
            Machine.unlock(thread);
        }
        boolean isOver = true;
        countJoiners(thread, 1);
        Monitors.beforeWait(isTimed, holds);
        if (isTimed) {
            long deadline = Timeouts.begin(nanos, isLong);
            isOver = awaitEnd(thread, true);
            Timeouts.endTimed(nanos, deadline, !isOver && !Thread.isInterruptPending());
        } else if (Machine.isKnown("mayInterrupt")) {
            isOver = awaitEnd(thread, false);
        } else {
            Machine.join(thread);
        }
        Monitors.afterWait();
        countJoiners(thread, -1);
        thread.passMonitor();
        for (int i = 0; i < holds; i++) {
            Machine.lock(thread);
        }
        if (!isOver && Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    private static void countJoiners(Thread thread, int more) {
        if (thread.target == null) {
            addJoiners(thread, more);
        }
    }

    @Atomic
    private static void addJoiners(Thread thread, int more) {
        thread.joiners += more;
    }

    /** Whether a notification goes to a thread that joins this one, and so is lost. */
    static boolean swallowsNotification(Thread thread) {
        if (thread.target != null && !thread.isVirtual()) {
            Machine.doubt("a thread that joins another may take a notification of its Thread "
                    + "object; use notifyAll, or another lock");
        }
        return thread.joiners > 0 && Machine.choose(0, 1) == 1;
    }

    @Atomic
    private static boolean awaitEnd(Thread thread, boolean isTimed) {
        boolean isOver = Machine.ended(thread);
        Machine.blame(thread, false);
        Machine.await(isOver || Thread.isInterruptPending() || isTimed && Timeouts.isDue(), thread);
        return isOver;
    }

    static void sleep(long nanos) throws InterruptedException {
        Monitors.beforeWait(true, 0);
        boolean isTimed = nanos < Clock.NEVER;
        long deadline = isTimed ? Timeouts.begin(nanos, false) : 0;
        if (!isTimed || Machine.isKnown("waitsLong")) {
            awaitWaking(isTimed);
        }
        boolean isCutShort = Thread.interrupted();
        if (isTimed) {
            Timeouts.endSleep(nanos, deadline, !isCutShort);
        }
        Monitors.afterWait();
        // A virtual thread sleeps by parking, and then gives itself the permit.
        Thread sleeper = Thread.currentThread();
        if (sleeper.isVirtual() && nanos > 0) {
            sleeper.hasPermit = true;
        }
        if (isCutShort) {
            throw new InterruptedException(sleeper.isVirtual() ? null : "sleep interrupted");
        }
    }

    @Atomic
    private static void awaitWaking(boolean isTimed) {
        Machine.await(Thread.isInterruptPending() || isTimed && Timeouts.isDue(),
                Thread.currentThread());
    }
}
