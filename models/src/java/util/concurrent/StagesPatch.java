package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;
import java.util.concurrent.CompletableFuture.Completion;

/** Each change of a future's stack of dependants is one step. Who runs which stays as it is. */
@Patch("java.util.concurrent.CompletableFuture")
@Shortcut("inspectsWaiting")
final class StagesPatch {
    private static final int NESTED = -1;

    private volatile Completion stack;

    private native boolean originalTryPushStack(Completion dependant);

    private native void originalCleanStack();

    @Replace
    @Atomic
    boolean tryPushStack(Completion dependant) {
        return originalTryPushStack(dependant);
    }

    @Replace
    @Atomic
    void cleanStack() {
        originalCleanStack();
    }

    /** What depends on a dependant is moved to this stack, all but the last. */
    @Replace
    void postComplete() {
        StagesPatch from = this;
        for (Object next = pop(from); next != null; next = pop(from)) {
            if (next instanceof Completion dependant) {
                Object completed = dependant.tryFire(NESTED);
                from = completed == null ? this : (StagesPatch) completed;
            }
        }
    }

    /** Gives a dependant to fire, or this if one was only moved, or null. */
    @Atomic
    private Object pop(StagesPatch from) {
        StagesPatch source = from.stack == null ? this : from;
        Completion top = source.stack;
        if (top == null) {
            return null;
        }
        source.stack = top.next;
        if (source != this && top.next != null) {
            originalTryPushStack(top);
            return this;
        }
        top.next = null;
        return top;
    }

    /** A waiter watches its own entry. */
    @Patch("java.util.concurrent.CompletableFuture$Signaller")
    @Shortcut("inspectsWaiting")
    static final class SignallerPatch {
        private volatile Thread thread;
        private long deadline;
        private boolean interruptible;

        private native boolean originalIsReleasable();

        private native boolean originalBlock();

        private native Object originalTryFire(int mode);

        @Replace
        @Atomic
        Object tryFire(int mode) {
            if (deadline != 0) {
                return originalTryFire(mode);
            }
            thread = null;
            return null;
        }

        @Replace
        @Atomic
        boolean isReleasable() {
            return originalIsReleasable();
        }

        @Replace
        boolean block() {
            if (deadline != 0) {
                return originalBlock();
            }
            Monitors.beforeWait(false, 0);
            return watch();
        }

        @Atomic
        private boolean watch() {
            Machine.await(thread == null || interruptible && Thread.isInterruptPending(), this);
            return originalIsReleasable();
        }
    }

    /** What shows the stack. */
    @Patch("java.util.concurrent.CompletableFuture")
    static final class InspectionPatch {
        @Before
        static void getNumberOfDependents() {
            Machine.makeKnown("inspectsWaiting");
        }
    }
}
