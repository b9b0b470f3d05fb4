package java.lang;

import basl.model.Before;
import basl.model.Machine;
import basl.model.Patch;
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
        static final Properties ALL = new Properties();
        /** The keys that the boot has read, each between two zeros. */
        static String read = "\0";

        static {
            String release = Texts.of(Machine.release());
            ALL.put("java.specification.version", release);
            ALL.put("java.vm.specification.version", release);
            ALL.put("java.class.version", Machine.release() + CLASS_FILE_OFFSET + ".0");
            for (String setting : (FIXED + Machine.settings()).split("\0")) {
                int end = setting.indexOf('=');
                String key = end < 0 ? setting : setting.substring(0, end);
                ALL.put(key, end < 0 ? "" : setting.substring(end + 1));
            }
        }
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

    /** This is linked only once a run has called it. */
    private static void overtakeBoot() {
        Machine.makeKnown("reconfigures");
    }

    /** A property as it was when the program began. */
    public static String atStart(String key) {
        String all = "\0" + FIXED + Machine.settings() + "\0";
        int found = all.lastIndexOf("\0" + key + "=");
        int begin = found + key.length() + 2;
        return found < 0 ? null : all.substring(begin, all.indexOf(0, begin));
    }

    /** What the boot reads. */
    @Patch("java.util.Properties")
    static final class ReadingPatch {
        @Before({"getProperty", "get", "containsKey"})
        static void note(Object self, Object key) {
            if (Machine.isKnown("isBooting") && self == Current.ALL) {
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
            if (!Machine.isKnown("isBooting") && Current.read.contains("\0" + key + "\0")) {
                overtakeBoot();
            }
        }
    }
}
