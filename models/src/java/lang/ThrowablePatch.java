package java.lang;

import basl.model.Before;
import basl.model.From;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.io.StandardStream;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A virtual machine may leave frames out of a stack trace, and this one leaves out all. */
@Label({"{type}: {detailMessage}", "{type}"})
@Patch("java.lang.Throwable")
final class ThrowablePatch {
    @Replace
    Object fillInStackTrace(int unused) {
        Unread.locate(this);
        return this;
    }

    /** Of a throwable. */
    @Patch("java.lang.StackTraceElement")
    static final class FramesPatch {
        @Replace
        static StackTraceElement[] of(Object backtrace, int depth) {
            return new StackTraceElement[0];
        }
    }

    /** Code that looks for its callers would go wrong on an empty stack. */
    @From({"program", "library"})
    @Patch({"java.lang.Thread", "java.lang.StackWalker"})
    static final class CallersPatch {
        @Before({"getStackTrace", "getAllStackTraces", "forEach"})
        static void refuse() {
            Machine.unsupported("the frames of a stack trace");
        }
    }

    @From("program")
    @Before("getStackTrace")
    static void inspect() {
        CallersPatch.refuse();
    }

    /** A library makes a bare one to find its callers. Any other may lack frames on HotSpot too. */
    @From("library")
    @Before("getStackTrace")
    static void inspect(Throwable self) {
        if (self != null && (self.getClass() == Throwable.class
                || self.getClass() == Exception.class)) {
            CallersPatch.refuse();
        }
        doubtFrames();
    }

    @From("program")
    @Before
    static void printStackTrace(Throwable self, Object target) {
        if (!(target instanceof StandardStream)) {
            doubtFrames();
        }
    }

    private static void doubtFrames() {
        Machine.doubt("a stack trace was taken to be empty; do not depend on its frames");
    }

    /** Of the current thread. */
    @Patch("java.lang.StackWalker")
    static final class WalkerPatch {
        @Replace
        Object walk(Function<Stream<?>, ?> function) {
            return function.apply(Stream.empty());
        }

        @Replace
        void forEach(Consumer<?> action) {
            Objects.requireNonNull(action);
        }

        @Replace
        Class<?> getCallerClass() {
            Machine.unsupported("a caller that is found on the stack");
            return null;
        }
    }

    /** A typestate has taken the call for a release, since its event comes before the call. */
    @Patch("java.lang.IllegalMonitorStateException")
    static final class ReleasePatch {
        @Before("<init>")
        static void create() {
            if (Machine.isKnown("hasTypestate") && Thread.hasStartedAny) {
                Machine.doubt("a thread lets go of a lock that it does not hold; "
                        + "unlock in the thread that has locked");
            }
        }
    }

    /** The virtual machine would describe the instruction. */
    @Patch("java.lang.NullPointerException")
    static final class NullPatch {
        @Replace
        String getExtendedNPEMessage() {
            return null;
        }
    }
}
