package java.lang;

import basl.model.ArrayCopy;
import basl.model.Getter;
import basl.model.Machine;
import basl.model.Patch;
import java.io.PrintStream;
import java.util.Objects;

/** The program's surroundings. */
public final class System {
    /** These two are read through the patch below. */
    public static final PrintStream out = null;
    public static final PrintStream err = null;

    @Patch("java.lang.System")
    static final class StreamsPatch {
        private StreamsPatch() {}

        @Getter
        static PrintStream out() {
            return PrintStream.standard(true);
        }

        @Getter
        static PrintStream err() {
            return PrintStream.standard(false);
        }
    }

    private System() {}

    public static void arraycopy(Object source, int from, Object target, int to, int count) {
        ArrayCopy.copy(source, from, target, to, count);
    }

    public static int identityHashCode(Object object) {
        return object == null ? 0 : IdentityPatch.identityHash(object);
    }

    public static long currentTimeMillis() {
        return Clock.readMillis();
    }

    public static long nanoTime() {
        return Clock.readNanos();
    }

    public static String lineSeparator() {
        return "\n";
    }

    public static String getProperty(String name) {
        return getProperty(name, null);
    }

    public static String getProperty(String name, String otherwise) {
        if (name.equals("line.separator")) {
            return lineSeparator();
        }
        if (name.isEmpty() || isSetByJvm(name)) {
            Machine.unsupported("the system properties that the JVM sets");
        }
        doubtSettings();
        return otherwise;
    }

    private static boolean isSetByJvm(String name) {
        String family = name.substring(0, name.indexOf('.') + 1);
        return " java. jdk. sun. os. user. file. path. native. stdin. stdout. stderr. "
                .contains(" " + family + " ");
    }

    public static String getenv(String name) {
        Objects.requireNonNull(name);
        Machine.unsupported("environment variables");
        return null;
    }

    static void doubtSettings() {
        Machine.doubt("a system property was taken to be unset; use a constant instead");
    }

    public static void exit(int status) {
        Machine.halt();
    }

    public static void gc() {}
}
