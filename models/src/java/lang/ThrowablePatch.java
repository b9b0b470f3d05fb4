package java.lang;

import basl.model.Before;
import basl.model.From;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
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

    /** The program's own questions. */
    @From("program")
    @Patch({"java.lang.Throwable", "java.lang.Thread", "java.lang.StackWalker"})
    static final class InspectionPatch {
        @Before({"getStackTrace", "walk", "forEach", "getCallerClass"})
        static void inspect() {
            Machine.doubt("a stack trace was taken to be empty; do not depend on its frames");
        }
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

    /** On an empty stack, Log4j's getLogger() would throw what it never does on a real one. */
    @Patch("org.apache.logging.log4j.LogManager")
    static final class NamelessPatch {
        @Replace({"getLogger", "getFormatterLogger"})
        static Object forCaller() {
            Machine.unsupported("a logger that takes its name from the stack");
            return null;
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
