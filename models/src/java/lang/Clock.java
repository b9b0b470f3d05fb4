package java.lang;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Pure;

/**
 * Time has too many values, so one history stands for all, in doubt. The clock leaps a day ahead at
 * each reading: a program may be held up for so long, whereas a smaller step could be less than a
 * sleep in between has taken. Loops that wait for a deadline end at once.
 */
final class Clock {
    private static final long LEAP_MILLIS = 24 * 60 * 60 * 1000;
    private static final long START_MILLIS = 1_700_000_000_000L;
    private static final long NANOS_PER_MILLI = 1_000_000;
    /** Keeps finite the states of a program that reads the clock for ever. */
    private static final int MOST_READINGS = 64;

    private static volatile int readings;

    private Clock() {}

    static long readMillis() {
        return START_MILLIS + leap();
    }

    static long readNanos() {
        return leap() * NANOS_PER_MILLI;
    }

    @Atomic
    private static long leap() {
        return millisAt(++readings);
    }

    /** Pure, so that a time that is only printed casts no doubt. */
    @Pure
    private static long millisAt(int reading) {
        Machine.doubt("the clock can show any time; pass the time in, or leave the timing out");
        if (reading > MOST_READINGS) {
            Machine.unsupported("reading the clock again and again");
        }
        return reading * LEAP_MILLIS;
    }
}
