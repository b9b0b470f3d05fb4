package java.util.concurrent.locks;

import basl.model.Atomic;
import basl.model.From;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/** {@link SynchroniserPatch} for a state that is a long, as a read-write lock's is since JDK 25. */
@Patch("java.util.concurrent.locks.AbstractQueuedLongSynchronizer")
@Shortcut("inspectsWaiting")
final class WideSynchroniserPatch {
    private native int originalAcquire(Object node, long amount, boolean isShared,
            boolean isInterruptible, boolean isTimed, long time);

    private native boolean originalRelease(long amount);

    private native boolean originalReleaseShared(long amount);

    private native boolean originalHasQueuedThreads();

    private native boolean originalHasQueuedPredecessors();

    private native boolean originalApparentlyFirstQueuedIsExclusive();

    @Replace
    int acquire(Object node, long amount, boolean isShared, boolean isInterruptible,
            boolean isTimed, long time) {
        return node == null && LinePatch.of(this).joins(isShared)
                ? LinePatch.of(this).acquire(amount, isInterruptible, isTimed, time)
                : originalAcquire(node, amount, isShared, isInterruptible, isTimed, time);
    }

    @Replace
    boolean release(long amount) {
        return LinePatch.of(this).isPlain() ? giveBack(amount, false) : originalRelease(amount);
    }

    @Replace
    boolean releaseShared(long amount) {
        return LinePatch.of(this).isPlain()
                ? giveBack(amount, true) : originalReleaseShared(amount);
    }

    @Atomic
    private boolean giveBack(long amount, boolean isShared) {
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

    @From("java.util.concurrent.locks.AbstractQueuedLongSynchronizer")
    @Replace("tryAcquire")
    static boolean attempt(AbstractQueuedLongSynchronizer self, long amount) {
        return LinePatch.of(self).isPlain() ? take(self, amount) : self.tryAcquire(amount);
    }

    @Atomic
    private static boolean take(AbstractQueuedLongSynchronizer self, long amount) {
        return self.tryAcquire(amount);
    }

    @From("java.util.concurrent.locks.AbstractQueuedLongSynchronizer")
    @Replace("tryAcquireShared")
    static long attemptShared(AbstractQueuedLongSynchronizer self, long amount) {
        return LinePatch.of(self).isPlain() ? share(self, amount) : self.tryAcquireShared(amount);
    }

    @Atomic
    private static long share(AbstractQueuedLongSynchronizer self, long amount) {
        return self.tryAcquireShared(amount);
    }
}
