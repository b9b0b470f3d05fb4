package java.util;

import basl.model.Getter;
import basl.model.Patch;
import basl.model.Replace;
import java.text.DecimalFormatSymbols;

/** Keeps formats from sharing what only saves them time. */
@Patch("java.util.Formatter")
final class LocalesPatch {
    /** The JDK keeps the last of these, by a race that is meant. */
    @Replace
    static DecimalFormatSymbols getDecimalFormatSymbols(Locale locale) {
        return DecimalFormatSymbols.getInstance(locale);
    }

    /** All formats write to one of these, which no one reads. */
    @Patch("java.text.DontCareFieldPosition")
    static final class PositionPatch {
        @Getter("INSTANCE")
        static Object fresh() {
            return new PositionPatch();
        }
    }
}
