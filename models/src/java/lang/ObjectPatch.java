package java.lang;

import basl.model.Atomic;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** Monitors, classes and copies. */
@Patch("java.lang.Object")
final class ObjectPatch {
    @Replace("getClass")
    static Class<?> classOf(Object self) {
        return Machine.tag(self);
    }

    @Replace("clone")
    static Object copy(Object self) throws CloneNotSupportedException {
        if (!(self instanceof Cloneable)) {
            throw new CloneNotSupportedException(self.getClass().getName());
        }
        return Linked.copy(ClassPatch.of(self.getClass()).number, self);
    }

    @Replace("notify")
    static void notifyOne(Object self) {
        if (self instanceof Thread thread && Thread.holdsLock(self)
                && Waiting.swallowsNotification(thread)) {
            return;
        }
        Machine.notifyOne(self);
        Monitors.afterNotify(self, false);
    }

    @Replace("notifyAll")
    static void notifyEvery(Object self) {
        Machine.notifyEvery(self);
        Monitors.afterNotify(self, true);
    }

    @Replace("wait")
    static void await(Object self) throws InterruptedException {
        pause(self, false, false, 0);
    }

    @Replace("wait")
    static void await(Object self, long millis) throws InterruptedException {
        await(self, millis, 0);
    }

    @Replace("wait")
    static void await(Object self, long millis, int nanos) throws InterruptedException {
        long length = Timeouts.toNanos(millis, nanos);
        pause(self, Timeouts.isTimed(millis, nanos), Timeouts.isLongMillis(millis), length);
    }

    private static void pause(Object monitor, boolean isTimed, boolean isLong, long nanos)
            throws InterruptedException {
        if (Machine.isKnown("mayInterrupt") && Machine.holds(monitor) > 0 && Thread.interrupted()) {
            throw new InterruptedException();
        }
        Monitors.beforeEnlisting(monitor, isTimed);
        Machine.enlist(monitor);
        long deadline = isTimed ? Timeouts.begin(nanos, isLong) : 0;
        boolean isSpurious = Thread.wakesSpuriously();
        boolean looks = Machine.isKnown("mayInterrupt") || Machine.isKnown("watchesStates");
        boolean left = (isTimed || isSpurious || looks) && leave(monitor, isSpurious, isTimed);
        if (isTimed) {
            Timeouts.endTimed(nanos, deadline, left && !isSpurious && !Thread.isInterruptPending());
        }
        Machine.relock();
        Monitors.afterWait();
        // A thread that was notified returns, so that the notification is not lost.
        if (left && Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    /** Whether the thread left the wait set by itself. */
    @Atomic
    private static boolean leave(Object monitor, boolean isSpurious, boolean isTimed) {
        boolean isWaiting = Machine.enlisted();
        Machine.await(!isWaiting || isSpurious || Thread.isInterruptPending()
                || isTimed && Timeouts.isDue(), monitor);
        Machine.delist();
        Monitors.afterDelisting();
        return isWaiting;
    }
}
