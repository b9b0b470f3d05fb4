package java.util;

import basl.model.Machine;
import java.io.PrintWriter;

/** As much of it as PrintWriter uses. */
public final class Formatter {
    private final PrintWriter target;
    private final Locale locale;

    public Formatter(Appendable target, Locale locale) {
        if (target == null || target.getClass() != PrintWriter.class) {
            // It could tell which of its methods is called, and with what kind of text.
            Machine.unsupported("a Formatter on anything but a plain PrintWriter");
        }
        this.target = (PrintWriter) target;
        this.locale = locale;
    }

    public Locale locale() {
        return locale;
    }

    /** The target gets the same calls as in the JDK, since another thread may look between them. */
    public Formatter format(Locale instead, String format, Object... arguments) {
        for (FormatPieces piece = new FormatPieces(format, arguments); piece.advance(); ) {
            pad(piece.blanksBefore);
            target.append(piece.text);
            pad(piece.blanksAfter);
        }
        return this;
    }

    private void pad(int blanks) {
        for (int i = 0; i < blanks; i++) {
            target.append(' ');
        }
    }
}
