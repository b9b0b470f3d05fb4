package java.lang;

import basl.model.ArrayCopy;
import basl.model.Before;
import basl.model.From;
import basl.model.Getter;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.StandardStream;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The program's surroundings. */
@Patch("java.lang.System")
public final class SystemPatch {
    public static native void setJavaLangAccess();

    @Replace("<clinit>")
    static void initialise() {}

    @Getter
    static PrintStream out() {
        if (!Machine.isKnown("redirects")) {
            return Streams.FIRST_OUT;
        }
        Settings.refuseBoot();
        return Streams.out;
    }

    @Getter
    static PrintStream err() {
        if (!Machine.isKnown("redirects")) {
            return Streams.FIRST_ERR;
        }
        Settings.refuseBoot();
        return Streams.err;
    }

    @Getter
    static InputStream in() {
        InputStream given = Streams.in;
        if (given == null) {
            Machine.unsupported("standard input");
        }
        return given;
    }

    @Replace
    static void setOut(PrintStream stream) {
        Machine.makeKnown("redirects");
        Streams.out = stream;
    }

    @Replace
    static void setErr(PrintStream stream) {
        Machine.makeKnown("redirects");
        Streams.err = stream;
    }

    @Replace
    static void setIn(InputStream stream) {
        Streams.in = stream;
    }

    private static final class Streams {
        static final PrintStream FIRST_OUT = StandardStream.open(true);
        static final PrintStream FIRST_ERR = StandardStream.open(false);
        static volatile PrintStream out = FIRST_OUT;
        static volatile PrintStream err = FIRST_ERR;
        static volatile InputStream in;
    }

    @Getter
    static Properties props() {
        return Settings.all();
    }

    @Replace
    static void setProperties(Properties properties) {
        Machine.unsupported("replacing all the system properties");
    }

    @Getter
    static String lineSeparator() {
        return Machine.settings().isEmpty() ? "\n" : Lines.SEPARATOR;
    }

    private static final class Lines {
        static final String SEPARATOR = Settings.atStart("line.separator");
    }

    @Replace
    static String getenv(String name) {
        return Environment.variable(Objects.requireNonNull(name));
    }

    @Replace
    static Map<String, String> getenv() {
        return Environment.all();
    }

    @From("program")
    @Before("getenv")
    static void doubtUnlessGiven(String name) {
        if (getenv(name) == null) {
            doubtEnvironment();
        }
    }

    @From("program")
    @Replace("getenv")
    static Map<String, String> allInDoubt() {
        doubtEnvironment();
        return Environment.all();
    }

    private static void doubtEnvironment() {
        Machine.doubt("an environment variable was taken to be unset; give it as -Denv.NAME=value");
    }

    @Replace
    static void arraycopy(Object source, int from, Object target, int to, int count) {
        ArrayCopy.copy(source, from, target, to, count);
    }

    @Replace
    static int identityHashCode(Object object) {
        return object == null ? 0 : IdentityPatch.identityHash(object);
    }

    /** The calls that change what the JDK's static initialisers may read. */
    @From({"program", "library"})
    @Patch({"java.lang.System", "java.util.Locale", "java.util.TimeZone"})
    static final class ReconfigurationPatch {
        @Before("setDefault")
        static void changeDefault() {
            Machine.makeKnown("changesDefaults");
        }

        @From("program")
        @Before
        static void getProperties() {
            Machine.makeKnown("reconfigures");
        }
    }

    /** Where an initialiser reads the default locale or zone. */
    @Patch({"java.util.Locale", "java.util.TimeZone"})
    static final class DefaultsPatch {
        @Before({"getDefault", "getDefaultRef"})
        static void read() {
            if (Machine.isKnown("changesDefaults")) {
                Settings.refuseBoot();
            }
        }
    }
}
