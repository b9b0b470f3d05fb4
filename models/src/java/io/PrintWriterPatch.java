package java.io;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.Locale;

/** Does without the default locale, which formats as any of the modelled ones does. */
@Patch("java.io.PrintWriter")
final class PrintWriterPatch {
    private PrintWriterPatch() {}

    @Replace
    static PrintWriter format(PrintWriter self, String format, Object[] arguments) {
        if (self.getClass() != PrintWriter.class) {
            // It may override the method that is called instead.
            Machine.unsupported("formatting in a subclass of PrintWriter");
        }
        return self.format(Locale.US, format, arguments);
    }
}
