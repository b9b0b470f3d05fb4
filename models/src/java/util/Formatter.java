package java.util;

import basl.model.Machine;
import java.io.IOException;

/** As much of it as PrintWriter uses. */
public final class Formatter {
    private final Appendable target;
    private final Locale locale;

    public Formatter(Appendable target, Locale locale) {
        this.target = target == null ? new StringBuilder() : target;
        this.locale = locale;
    }

    public Locale locale() {
        return locale;
    }

    public Formatter format(Locale instead, String format, Object... arguments) {
        try {
            target.append(String.format(format, arguments));
        } catch (IOException | RuntimeException failure) {
            // The real one would have written a part.
            Machine.unsupported("a format that fails in a Formatter or a PrintWriter");
        }
        return this;
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
