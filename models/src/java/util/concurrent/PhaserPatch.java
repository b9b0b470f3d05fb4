package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;

/** A thread that can neither be interrupted nor time out watches the phase, and joins no stack. */
@Patch("java.util.concurrent.Phaser")
@Shortcut("inspectsWaiting")
final class PhaserPatch {
    private native int originalInternalAwaitAdvance(int phase, Object node);

    @Replace
    int internalAwaitAdvance(int phase, Object node) {
        if (node != null || Thread.currentThread() instanceof ForkJoinWorkerThread) {
            return originalInternalAwaitAdvance(phase, node);
        }
        Monitors.beforeWait(false, 0);
        return watch((Phaser) (Object) this, phase);
    }

    @Atomic
    private static int watch(Phaser root, int phase) {
        int now = root.getPhase();
        Machine.await(now != phase, root);
        return now;
    }
}
