package java.lang;

import basl.model.Machine;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** The environment variables: those that the user gives as properties with a prefix. */
public final class Environment {
    private static final String PREFIX = "env.";

    private Environment() {}

    /** Null if it is not given. */
    public static String variable(String name) {
        return Machine.settings().isEmpty() ? null : Settings.atStart(PREFIX + name);
    }

    static Map<String, String> all() {
        Map<String, String> all = new HashMap<>();
        for (String setting : Machine.settings().split("\0")) {
            int end = setting.indexOf('=');
            if (setting.startsWith(PREFIX) && end > 0) {
                all.put(setting.substring(PREFIX.length(), end), setting.substring(end + 1));
            }
        }
        return Collections.unmodifiableMap(all);
    }
}
