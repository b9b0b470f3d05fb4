package java.util.concurrent.locks;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/** Lets the JDK's own synchronisers wait in a {@link LinePatch}. */
@Patch("java.util.concurrent.locks.AbstractQueuedSynchronizer")
@Shortcut("inspectsWaiting")
final class SynchroniserPatch {
    private native int originalAcquire(Object node, int amount, boolean isShared,
            boolean isInterruptible, boolean isTimed, long time);

    private native boolean originalRelease(int amount);

    private native boolean originalReleaseShared(int amount);

    private native boolean originalHasQueuedThreads();

    private native boolean originalHasQueuedPredecessors();

    private native boolean originalApparentlyFirstQueuedIsExclusive();

    @Replace
    int acquire(Object node, int amount, boolean isShared, boolean isInterruptible,
            boolean isTimed, long time) {
        return node == null && LinePatch.of(this).joins(isShared)
                ? LinePatch.of(this).acquire(amount, isInterruptible, isTimed, time)
                : originalAcquire(node, amount, isShared, isInterruptible, isTimed, time);
    }

    @Replace
    boolean release(int amount) {
        return LinePatch.of(this).isPlain() ? giveBack(amount, false) : originalRelease(amount);
    }

    @Replace
    boolean releaseShared(int amount) {
        return LinePatch.of(this).isPlain()
                ? giveBack(amount, true) : originalReleaseShared(amount);
    }

    @Atomic
    private boolean giveBack(int amount, boolean isShared) {
        boolean isFree = isShared ? originalReleaseShared(amount) : originalRelease(amount);
        if (isFree) {
            LinePatch.of(this).call();
        }
        return isFree;
    }

    @Replace
    boolean hasQueuedThreads() {
        return LinePatch.of(this).line != null || originalHasQueuedThreads();
    }

    @Replace
    boolean hasQueuedPredecessors() {
        LinePatch.Place first = LinePatch.of(this).line;
        return first == null
                ? originalHasQueuedPredecessors() : first.thread() != Thread.currentThread();
    }

    @Replace
    boolean apparentlyFirstQueuedIsExclusive() {
        LinePatch.Place first = LinePatch.of(this).line;
        return first == null ? originalApparentlyFirstQueuedIsExclusive() : !first.isShared();
    }

    @From("java.util.concurrent.locks.AbstractQueuedSynchronizer")
    @Replace("tryAcquire")
    static boolean attempt(AbstractQueuedSynchronizer self, int amount) {
        return LinePatch.of(self).isPlain() ? take(self, amount) : self.tryAcquire(amount);
    }

    @Atomic
    private static boolean take(AbstractQueuedSynchronizer self, int amount) {
        return self.tryAcquire(amount);
    }

    @From("java.util.concurrent.locks.AbstractQueuedSynchronizer")
    @Replace("tryAcquireShared")
    static int attemptShared(AbstractQueuedSynchronizer self, int amount) {
        return LinePatch.of(self).isPlain() ? share(self, amount) : self.tryAcquireShared(amount);
    }

    @Atomic
    private static int share(AbstractQueuedSynchronizer self, int amount) {
        return self.tryAcquireShared(amount);
    }

    /** The locks that have conditions. */
    @Patch({"java.util.concurrent.locks.ReentrantLock$Sync",
        "java.util.concurrent.locks.ReentrantReadWriteLock$Sync"})
    @Shortcut("inspectsWaiting")
    static final class ConditionsPatch {
        @Before
        static void newCondition(Object self) {
            if (LinePatch.of(self).isPlain()) {
                leaveLine(LinePatch.of(self));
            }
        }

        @Atomic
        private static void leaveLine(LinePatch lock) {
            if (lock.line != null) {
                Machine.unsupported("a first condition of a lock for which threads wait");
            }
            lock.hasConditions = true;
        }
    }
}
