package java.lang;

import basl.model.Atomic;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** Monitors, classes and copies. */
@Patch("java.lang.Object")
final class ObjectPatch {
    private ObjectPatch() {}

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
                && thread.swallowsNotification()) {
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
        pause(self, false, 0);
    }

    @Replace("wait")
    static void await(Object self, long millis) throws InterruptedException {
        await(self, millis, 0);
    }

    @Replace("wait")
    static void await(Object self, long millis, int nanos) throws InterruptedException {
        pause(self, Thread.isTimed(millis, nanos), Thread.timeOut(millis, nanos));
    }

    private static void pause(Object monitor, boolean isTimed, long nanos)
            throws InterruptedException {
        if (Machine.isKnown("mayInterrupt") && Machine.holds(monitor) > 0 && Thread.interrupted()) {
            throw new InterruptedException();
        }
        Monitors.beforeEnlisting(monitor, isTimed);
        Machine.enlist(monitor);
        long deadline = Clock.deadline(nanos);
        boolean mayLeave = isTimed || Thread.wakesSpuriously();
        boolean looks = Machine.isKnown("mayInterrupt") || Machine.isKnown("watchesStates");
        boolean left = (mayLeave || looks) && leave(monitor, mayLeave);
        Machine.relock();
        Monitors.afterWait();
        // A thread that was notified returns, so that the notification is not lost.
        if (left && Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (left) {
            Clock.reach(deadline);
        }
    }

    /** Whether the thread left the wait set by itself. */
    @Atomic
    private static boolean leave(Object monitor, boolean mayLeave) {
        boolean isWaiting = Machine.enlisted();
        Machine.await(!isWaiting || mayLeave || Thread.isInterruptPending(), monitor);
        Machine.delist();
        Monitors.afterDelisting();
        return isWaiting;
    }
}
