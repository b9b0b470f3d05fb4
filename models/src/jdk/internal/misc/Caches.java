package jdk.internal.misc;

import basl.model.Before;
import basl.model.Machine;
import basl.model.Patch;
import java.text.DateFormatSymbols;
import java.text.NumberFormat;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Fills the JDK's caches during the boot, for the usual locales, if a program needs their like.
 * Threads that raced to fill them would have millions of ways to do so.
 */
final class Caches {
    private static final Locale[] USUAL = {Locale.US, Locale.ROOT};

    private Caches() {}

    private static final class Numbers {
        static final boolean ARE_LOADED = Machine.isKnown("isBooting") && load();

        static boolean load() {
            for (Locale locale : USUAL) {
                NumberFormat.getIntegerInstance(locale);
            }
            return true;
        }
    }

    private static final class Names {
        static final boolean ARE_LOADED = Machine.isKnown("isBooting") && load();

        static boolean load() {
            for (Locale locale : USUAL) {
                DateFormatSymbols.getInstance(locale);
            }
            return true;
        }
    }

    private static final class Weeks {
        static final boolean ARE_LOADED = Machine.isKnown("isBooting") && load();

        static boolean load() {
            for (Locale locale : USUAL) {
                Calendar.getInstance(TimeZone.getTimeZone("GMT"), locale);
            }
            return true;
        }
    }

    private static final class Handlers {
        static final boolean ARE_LOADED = Machine.isKnown("isBooting")
                && LoggerPatch.getLogger("").getHandlers() != null;
    }

    /** Where the need for the configuration of logging shows. */
    @Patch("java.util.logging.Logger")
    static final class LoggerPatch {
        static native LoggerPatch getLogger(String name);

        native Object getHandlers();

        @Before({"demandLogger", "getGlobal", "getAnonymousLogger"})
        static boolean need() {
            return Handlers.ARE_LOADED;
        }
    }

    /** Where the need for numbers shows. */
    @Patch({"java.text.NumberFormat", "java.text.DecimalFormatSymbols"})
    static final class NumbersPatch {
        @Before({"getInstance", "initialize"})
        static boolean need() {
            return Numbers.ARE_LOADED;
        }
    }

    /** Where the need for the names of days and months shows. */
    @Patch("java.text.DateFormatSymbols")
    static final class NamesPatch {
        @Before({"getProviderInstance", "initializeData"})
        static boolean need() {
            return Names.ARE_LOADED;
        }
    }

    /** Where the need for a calendar shows. */
    @Patch("java.util.Calendar")
    static final class WeeksPatch {
        @Before({"createCalendar", "setWeekCountData"})
        static boolean need() {
            return Weeks.ARE_LOADED;
        }
    }
}
