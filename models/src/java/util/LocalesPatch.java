package java.util;

import basl.model.Getter;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import basl.model.Shortcut;
import java.text.DecimalFormatSymbols;

/** What common programs need of the locale data, without loading it all. */
@Patch("java.util.Formatter")
@Shortcut("")
final class LocalesPatch {
    @Replace
    static char getZero(Locale locale) {
        return isPlain(locale) ? '0' : DecimalFormatSymbols.getInstance(locale).getZeroDigit();
    }

    @Replace
    static char getDecimalSeparator(Locale locale) {
        return isPlain(locale)
                ? '.' : DecimalFormatSymbols.getInstance(locale).getDecimalSeparator();
    }

    @Replace
    static char getGroupingSeparator(Locale locale) {
        return isPlain(locale)
                ? ',' : DecimalFormatSymbols.getInstance(locale).getGroupingSeparator();
    }

    @Replace
    static char getMinusSign(Locale locale) {
        return isPlain(locale) ? '-' : DecimalFormatSymbols.getInstance(locale).getMinusSign();
    }

    private static boolean isPlain(Locale locale) {
        return locale == null || locale.equals(Locale.US) || locale.equals(Locale.ROOT);
    }

    /** The JDK keeps the last of these, by a race that is meant. */
    @Patch("java.util.Formatter")
    static final class SymbolsPatch {
        @Replace
        static DecimalFormatSymbols getDecimalFormatSymbols(Locale locale) {
            return DecimalFormatSymbols.getInstance(locale);
        }
    }

    /** All formats write to one of these, which no one reads. */
    @Patch("java.text.DontCareFieldPosition")
    static final class PositionPatch {
        @Getter("INSTANCE")
        static Object fresh() {
            return new PositionPatch();
        }
    }

    /** To say whether it has one locale, this provider would make a thousand. */
    @Patch("sun.util.locale.provider.CalendarDataProviderImpl")
    static final class WeeksPatch {
        private Set<String> langtags;

        boolean surelyHas(Locale locale) {
            if (locale.equals(Locale.ROOT)) {
                return Machine.release() == 17 || langtags.contains("") || langtags.contains("und");
            }
            String tag = locale.toLanguageTag();
            return langtags.contains(tag) && Locale.forLanguageTag(tag).equals(locale);
        }
    }

    /** Where it inherits that from. */
    @Patch("java.util.spi.LocaleServiceProvider")
    @Shortcut("")
    static final class ProviderPatch {
        native boolean originalIsSupportedLocale(Locale locale);

        @Replace
        boolean isSupportedLocale(Locale locale) {
            return (Object) this instanceof WeeksPatch weeks && weeks.surelyHas(locale)
                    || originalIsSupportedLocale(locale);
        }
    }
}
