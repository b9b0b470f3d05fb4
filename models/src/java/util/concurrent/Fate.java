package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.concurrent.CompletableFuture.AltResult;

/** Tells {@link Unread} how each future fails, and whether anyone asks. */
final class Fate {
    /** Null until the future fails. */
    private Throwable failure;
    private boolean isAsked;
    private boolean isPassedOn;

    private Fate() {}

    /** A future has no fate until there is something to say. */
    private static Fate failed(Fate known, Throwable thrown) {
        Fate fate = known == null ? new Fate() : known;
        if (fate.failure == null) {
            fate.failure = thrown;
            if (fate.isAsked) {
                Unread.settle(thrown, true);
            } else if (!fate.isPassedOn) {
                Unread.owe(thrown);
            }
        }
        return fate;
    }

    private static Fate asked(Fate known) {
        Fate fate = known == null ? new Fate() : known;
        fate.isAsked = true;
        Unread.settle(fate.failure, true);
        return fate;
    }

    /** A task of an executor. */
    @Patch("java.util.concurrent.FutureTask")
    static final class TaskPatch {
        private Fate fate;

        @Before
        void setException(Throwable thrown) {
            if (Unread.matters(thrown)) {
                fail(thrown);
            }
        }

        @Before({"get", "exceptionNow", "resultNow", "state"})
        void ask() {
            if (Machine.isKnown("hasFailedFutures")) {
                attend();
            }
        }

        @Before("get")
        void ask(long timeout, TimeUnit unit) {
            ask();
        }

        /** To cancel a task that has failed does nothing. */
        @Before
        void cancel(boolean interrupts) {
            Machine.makeKnown("cancelsTasks");
            if (Machine.isKnown("hasFailedFutures")) {
                giveUp();
            }
        }

        @Atomic
        private void giveUp() {
            if (fate == null || fate.failure == null) {
                attend();
            }
        }

        @Atomic
        private void fail(Throwable thrown) {
            Unread.renew(thrown);
            fate = failed(fate, thrown);
        }

        @Atomic
        private void attend() {
            fate = asked(fate);
        }
    }

    /** A task of a fork-join pool. */
    @Patch("java.util.concurrent.ForkJoinTask")
    static final class ForkedPatch {
        private Fate fate;

        /** A completer is told, and so is the handler of a thread that only executes a task. */
        @Before
        void trySetThrown(Throwable thrown) {
            Object self = this;
            boolean isTold = self instanceof ForkJoinTask.RunnableExecuteAction
                    || self instanceof CountedCompleter<?> part && part.getCompleter() != null;
            if (!isTold && Unread.matters(thrown)) {
                fail(thrown);
            }
        }

        @Before({"get", "join", "invoke", "getException", "getThrowableException", "resultNow",
            "isCompletedAbnormally", "isCompletedNormally", "state", "trySetCancelled"})
        void ask() {
            if (Machine.isKnown("hasFailedFutures")) {
                attend();
            }
        }

        @Before("getException")
        void ask(boolean wraps) {
            ask();
        }

        @Before("get")
        void ask(long timeout, TimeUnit unit) {
            ask();
        }

        @Atomic
        private void fail(Throwable thrown) {
            Unread.renew(thrown);
            fate = failed(fate, thrown);
        }

        @Atomic
        private void attend() {
            fate = asked(fate);
        }
    }

    /** A stage on which others depend passes its exception on to them. */
    @Patch("java.util.concurrent.CompletableFuture")
    static final class StagePatch {
        private volatile Object result;
        private Fate fate;

        private native boolean originalInternalComplete(Object outcome);

        private native boolean originalCompleteRelay(Object outcome);

        private native boolean originalCompleteThrowable(Throwable thrown);

        private native boolean originalCompleteThrowable(Throwable thrown, Object source);

        private native Object originalUniApplyNow(Object source, Object executor, Object work);

        private native Object originalUniAcceptNow(Object source, Object executor, Object work);

        private native Object originalUniRunNow(Object source, Object executor, Object work);

        private native Object originalUniComposeStage(Object executor, Object work);

        @Replace
        boolean internalComplete(Object outcome) {
            return ended(originalInternalComplete(outcome), thrownIn(outcome));
        }

        @Replace
        boolean completeRelay(Object outcome) {
            return ended(originalCompleteRelay(outcome), thrownIn(outcome));
        }

        @Replace
        boolean completeThrowable(Throwable thrown) {
            if (Unread.matters(thrown)) {
                Unread.renew(thrown);
            }
            return ended(originalCompleteThrowable(thrown), thrown);
        }

        @Replace
        boolean completeThrowable(Throwable thrown, Object source) {
            return ended(originalCompleteThrowable(thrown, source), thrown);
        }

        @Replace
        Object uniApplyNow(Object source, Object executor, Object work) {
            return made(originalUniApplyNow(source, executor, work));
        }

        @Replace
        Object uniAcceptNow(Object source, Object executor, Object work) {
            return made(originalUniAcceptNow(source, executor, work));
        }

        @Replace
        Object uniRunNow(Object source, Object executor, Object work) {
            return made(originalUniRunNow(source, executor, work));
        }

        @Replace
        Object uniComposeStage(Object executor, Object work) {
            return made(originalUniComposeStage(executor, work));
        }

        @Before({"get", "join", "isCompletedExceptionally", "exceptionNow", "resultNow", "state"})
        void ask() {
            if (Machine.isKnown("hasFailedFutures")) {
                attend();
            }
        }

        @Before("get")
        void ask(long timeout, TimeUnit unit) {
            ask();
        }

        @Before({"uniWhenCompleteStage", "uniHandleStage", "uniExceptionallyStage",
            "uniComposeExceptionallyStage"})
        void handle(Object executor, Object handler) {
            ask();
        }

        @Before
        void getNow(Object otherwise) {
            ask();
        }

        @Before
        void cancel(boolean interrupts) {
            ask();
        }

        @Before
        void unipush(Object dependant) {
            if (Machine.isKnown("hasFailedFutures")) {
                passOn(this);
            }
        }

        /** Of several exceptions, the combined stage keeps only one. */
        @Before({"biApplyStage", "biAcceptStage", "biRunStage", "orApplyStage", "orAcceptStage",
            "orRunStage"})
        void combine(Object executor, Object other, Object work) {
            if (Machine.isKnown("hasFailedFutures")) {
                passOn(this);
                passOn(other);
            }
        }

        @Before({"allOf", "anyOf"})
        static void combineAll(CompletableFuture<?>[] stages) {
            if (Machine.isKnown("hasFailedFutures") && stages != null) {
                for (Object stage : stages) {
                    passOn(stage);
                }
            }
        }

        private static Throwable thrownIn(Object outcome) {
            return outcome instanceof AltResult alternative ? alternative.ex : null;
        }

        /** A stage that is made of a complete one may be so at once. */
        private static Object made(Object stage) {
            StagePatch dependant = (StagePatch) stage;
            dependant.ended(true, dependant.thrown());
            return stage;
        }

        private boolean ended(boolean isFirst, Throwable thrown) {
            if (isFirst && Unread.matters(thrown)) {
                fail(thrown);
            }
            return isFirst;
        }

        @Atomic
        private Throwable thrown() {
            return thrownIn(result);
        }

        @Atomic
        private void fail(Throwable thrown) {
            fate = failed(fate, thrown);
        }

        @Atomic
        private void attend() {
            fate = asked(fate);
            Unread.settle(thrown(), true);
        }

        @Atomic
        private static void passOn(Object stage) {
            if (stage instanceof StagePatch source) {
                source.fate = source.fate == null ? new Fate() : source.fate;
                source.fate.isPassedOn = true;
                Unread.settle(source.thrown(), false);
            }
        }
    }
}
