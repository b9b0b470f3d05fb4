package java.lang;

import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A frame that knows only its class and its method. */
final class WalkedFrame implements StackWalker.StackFrame {
    /** As BIR names it: the class, a dot, the method, and perhaps a suffix that makes it unique. */
    private final String procedure;
    private final boolean showsClass;

    private WalkedFrame(String procedure, boolean showsClass) {
        this.procedure = procedure;
        this.showsClass = showsClass;
    }

    /** The JDK's frames differ where it is modelled, so a walk must end before the first. */
    @From({"program", "library"})
    @Patch("java.lang.StackWalker")
    static final class WalkPatch {
        private Set<StackWalker.Option> options;
        private boolean retainClassRef;

        @Replace
        Object walk(Function<Stream<?>, ?> function) {
            Objects.requireNonNull(function);
            if (options.size() > (retainClassRef ? 1 : 0)) {
                refuse();
            }
            List<WalkedFrame> frames = frames(retainClassRef);
            return function.apply(Stream.iterate(0, depth -> depth + 1).map(depth -> {
                if (depth >= frames.size()) {
                    refuse();
                }
                return frames.get(depth);
            }));
        }
    }

    /** Those of lambdas' own classes are hidden. */
    private static List<WalkedFrame> frames(boolean showsClasses) {
        List<WalkedFrame> frames = new ArrayList<>();
        for (int depth = 0; Machine.frame(depth, 0) != 0; depth++) {
            StringBuilder name = new StringBuilder();
            char letter = Machine.frame(depth, 0);
            while (letter != 0 && letter != '#' && letter != '\'') {
                letter = Machine.frame(depth, name.append(letter).length());
            }
            if (name.indexOf("$Lambda.") < 0 || name.indexOf("$$") < 0) {
                frames.add(new WalkedFrame(name.toString(), showsClasses));
            }
        }
        return frames;
    }

    private static <T> T refuse() {
        ThrowablePatch.CallersPatch.refuse();
        return null;
    }

    @Override
    public String getClassName() {
        return procedure.substring(0, procedure.lastIndexOf('.'));
    }

    @Override
    public String getMethodName() {
        return procedure.substring(procedure.lastIndexOf('.') + 1);
    }

    @Override
    public Class<?> getDeclaringClass() {
        if (!showsClass) {
            throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        }
        try {
            return Class.forName(getClassName(), false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException unnamed) {
            return refuse();
        }
    }

    @Override
    public boolean isNativeMethod() {
        return false;
    }

    @Override
    public java.lang.invoke.MethodType getMethodType() {
        return refuse();
    }

    @Override
    public String getDescriptor() {
        return refuse();
    }

    @Override
    public int getByteCodeIndex() {
        return refuse();
    }

    @Override
    public String getFileName() {
        return refuse();
    }

    @Override
    public int getLineNumber() {
        return refuse();
    }

    @Override
    public StackTraceElement toStackTraceElement() {
        return refuse();
    }

    @Override
    public String toString() {
        return refuse();
    }
}
