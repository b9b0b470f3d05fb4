package java.lang;

import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.Locale;
import java.util.Properties;

/** The system properties: those of a plain JVM on Linux, and those that the user gives. */
public final class Settings {
    private static final String FIXED = "file.separator=/\0path.separator=:\0line.separator=\n\0"
            + "file.encoding=UTF-8\0native.encoding=UTF-8\0sun.jnu.encoding=UTF-8\0"
            + "stdin.encoding=UTF-8\0stdout.encoding=UTF-8\0stderr.encoding=UTF-8\0"
            + "user.language=en\0user.country=US\0user.timezone=UTC\0user.name=user\0"
            + "user.home=/home/user\0user.dir=/home/user\0java.io.tmpdir=/tmp\0"
            + "os.name=Linux\0os.arch=amd64\0os.version=6\0sun.arch.data.model=64\0"
            + "java.home=/java.home\0java.class.path=\0java.library.path=\0sun.boot.library.path=\0"
            + "java.vm.name=OpenJDK 64-Bit Server VM\0"
            + "java.runtime.name=OpenJDK Runtime Environment\0";
    private static final int CLASS_FILE_OFFSET = 44;

    private Settings() {}

    private static final class Current {
        static final Properties ALL = first();
        /** The keys that the boot has read, each between two zeros. */
        static String read = "\0";
    }

    private static Properties first() {
        Properties all = new Properties();
        String release = Texts.of(Machine.release());
        all.put("java.specification.version", release);
        all.put("java.vm.specification.version", release);
        all.put("java.class.version", Machine.release() + CLASS_FILE_OFFSET + ".0");
        for (String setting : (FIXED + Machine.settings()).split("\0")) {
            int end = setting.indexOf('=');
            String key = end < 0 ? setting : setting.substring(0, end);
            all.put(key, end < 0 ? "" : setting.substring(end + 1));
        }
        return all;
    }

    static Properties all() {
        if (Machine.isKnown("reconfigures")) {
            refuseBoot();
        }
        return Current.ALL;
    }

    /** An initialiser that reads what the program may set has to run in its turn. */
    static void refuseBoot() {
        if (Machine.isKnown("isBooting")) {
            Machine.unsupported("a setting that the program changes");
        }
    }

    /** These two are linked only once a run has called them. */
    private static void overtakeBoot() {
        Machine.makeKnown("reconfigures");
    }

    private static void overtakeLogging() {
        Machine.makeKnown("reconfiguresLogging");
    }

    private static boolean isForLogging(Object key) {
        return key instanceof String text && text.startsWith("java.util.logging.");
    }

    /** A property as it was when the program began. */
    public static String atStart(String key) {
        String all = "\0" + FIXED + Machine.settings() + "\0";
        int found = all.lastIndexOf("\0" + key + "=");
        int begin = found + key.length() + 2;
        return found < 0 ? null : all.substring(begin, all.indexOf(0, begin));
    }

    /** The virtual machine copies some properties before the program can change them. */
    @From("jdk.internal.util.StaticProperty")
    @Patch("java.lang.System")
    static final class CopyingPatch {
        @Replace
        static Properties getProperties() {
            return first();
        }
    }

    /** It also fixes the default charset and locale, though not the locale of each category. */
    @Patch("sun.security.action.GetPropertyAction")
    static final class FixingPatch {
        @From("java.nio.charset.Charset")
        @Replace
        static String privilegedGetProperty(String key) {
            return atStart(key);
        }

        @From("java.util.Locale")
        @Replace
        static Properties privilegedGetProperties() {
            return LocalePatch.defaultLocale == null ? first() : all();
        }
    }

    /** Only read. */
    @Patch("java.util.Locale")
    static final class LocalePatch {
        static volatile Locale defaultLocale;
    }

    /** What the boot reads. */
    @Patch("java.util.Properties")
    static final class ReadingPatch {
        @Before({"getProperty", "get", "containsKey"})
        static void note(Object self, Object key) {
            if (Machine.isKnown("isBooting") && self == Current.ALL) {
                if (isForLogging(key) && Machine.isKnown("reconfiguresLogging")) {
                    refuseBoot();
                }
                Current.read += key + "\0";
            }
        }
    }

    /** Most keys that a program sets are a library's, and leave the boot as it is. */
    @Patch("java.lang.System")
    static final class WritingPatch {
        @Before
        static void setProperty(String key, String value) {
            clearProperty(key);
        }

        @Before
        static void clearProperty(String key) {
            if (Machine.isKnown("isBooting")) {
                return;
            }
            if (isForLogging(key)) {
                overtakeLogging();
            } else if (Current.read.contains("\0" + key + "\0")) {
                overtakeBoot();
            }
        }
    }
}
