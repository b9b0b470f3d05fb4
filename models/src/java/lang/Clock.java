package java.lang;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Pure;
import basl.model.Replace;
import java.util.concurrent.locks.Condition;

/**
 * Time, of which there are three kinds.
 *
 * <p>Libraries and the JDK read a virtual clock. It advances when a sleep ends or a time-out
 * expires, and once in a run nanoTime may leap by just under five seconds.
 *
 * <p>The synchronisers only ask whether their own time-out has expired, so they read a clock of
 * their thread's that has four values. That keeps a loop around a timed wait finite.
 *
 * <p>The program itself can depend on any value, so what it reads is in doubt. That clock leaps a
 * day at each reading, so that loops that wait for a deadline end at once.
 */
public final class Clock {
    /** A time-out of 146 years is the idiom for having none. Four times this is zero. */
    public static final long NEVER = 1L << 62;

    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long START_SECONDS = 1_700_000_000L;
    public static final long START_MILLIS = 1000 * START_SECONDS;
    private static final long LEAP_NANOS = 5 * NANOS_PER_SECOND - NANOS_PER_MILLI;
    private static final long DAY_NANOS = 24 * 60 * 60 * NANOS_PER_SECOND;
    /** Keeps finite the states of a program that reads the clock for ever. */
    private static final int MOST_READINGS = 64;

    private static volatile long now;
    private static volatile boolean hasLeapt;
    private static volatile int readings;

    private Clock() {}

    public static long toNanos(long millis) {
        return millis < NEVER / NANOS_PER_MILLI ? millis * NANOS_PER_MILLI : NEVER;
    }

    /** When a wait of this length ends, if it begins now. */
    public static long deadline(long nanos) {
        return Machine.isKnown("readsClock") ? now + nanos : 0;
    }

    static long deadlineAt(long millis) {
        return Machine.isKnown("readsClock") ? toNanos(Math.max(millis - START_MILLIS, 0)) : 0;
    }

    /** A wait has lasted until its deadline. */
    @Atomic
    public static void reach(long deadline) {
        if (Machine.isKnown("readsClock") && deadline > now && deadline < NEVER) {
            now = deadline;
        }
    }

    private static long read() {
        Machine.makeKnown("readsClock");
        return now;
    }

    /** For the clock by which intervals are measured. A date is mostly only kept, or printed. */
    @Atomic
    private static long readOrLeap() {
        // Before the first thread is started, a leap would multiply all that follows.
        boolean mayLeap = !Machine.isKnown("isBooting") && !hasLeapt
                && (!Machine.isKnown("startsThreads") || Thread.hasStartedAny);
        if (mayLeap && Machine.choose(0, 1) == 1) {
            hasLeapt = true;
            now += LEAP_NANOS;
        }
        return read();
    }

    public static long nanosSince(long seconds) {
        return (START_SECONDS - seconds) * NANOS_PER_SECOND + read();
    }

    @Atomic
    private static long readInDoubt() {
        return nanosAt(++readings);
    }

    /** Pure, so that a time that is only printed casts no doubt. */
    @Pure
    private static long nanosAt(int reading) {
        doubt();
        if (reading > MOST_READINGS) {
            Machine.unsupported("reading the clock again and again");
        }
        return reading * DAY_NANOS;
    }

    private static void doubt() {
        Machine.doubt("the clock can show any time; pass the time in, or leave the timing out");
    }

    /** The three clocks, by who asks. */
    @Patch("java.lang.System")
    static final class ReadingPatch {
        @Replace
        static long nanoTime() {
            return readOrLeap();
        }

        @Replace
        static long currentTimeMillis() {
            return START_MILLIS + read() / NANOS_PER_MILLI;
        }

        @From({"java.util.concurrent.locks.", "java.util.concurrent.CompletableFuture",
            "java.util.concurrent.AbstractExecutorService", "java.util.concurrent.Exchanger",
            "java.util.concurrent.ForkJoin", "java.util.concurrent.FutureTask",
            "java.util.concurrent.LinkedTransferQueue", "java.util.concurrent.Phaser",
            "java.util.concurrent.SynchronousQueue", "java.util.concurrent.ThreadPerTaskExecutor"})
        @Replace({"nanoTime", "currentTimeMillis"})
        static long threadsTime() {
            return Thread.currentThread().timeWaited;
        }

        @From("program")
        @Replace("nanoTime")
        static long nanosInDoubt() {
            return readInDoubt();
        }

        @From("program")
        @Replace("currentTimeMillis")
        static long millisInDoubt() {
            return START_MILLIS + readInDoubt() / NANOS_PER_MILLI;
        }
    }

    /** The other ways in which the program can ask for the time. */
    @From("program")
    @Patch({"java.time.Instant", "java.time.LocalDate", "java.time.LocalDateTime",
        "java.time.LocalTime", "java.time.MonthDay", "java.time.OffsetDateTime",
        "java.time.OffsetTime", "java.time.Year", "java.time.YearMonth", "java.time.ZonedDateTime",
        "java.time.Clock", "java.time.InstantSource", "java.util.Calendar",
        "java.time.chrono.Chronology", "java.time.chrono.IsoChronology",
        "java.time.chrono.HijrahChronology", "java.time.chrono.HijrahDate",
        "java.time.chrono.JapaneseChronology", "java.time.chrono.JapaneseDate",
        "java.time.chrono.MinguoChronology", "java.time.chrono.MinguoDate",
        "java.time.chrono.ThaiBuddhistChronology", "java.time.chrono.ThaiBuddhistDate"})
    static final class CalendarPatch {
        @Before({"now", "system", "systemUTC", "systemDefaultZone", "tickMillis", "tickSeconds",
            "tickMinutes", "getInstance", "dateNow"})
        static void ask() {
            doubt();
        }
    }

    /** The same by a constructor. */
    @From("program")
    @Patch({"java.util.Date", "java.util.GregorianCalendar"})
    static final class DatePatch {
        @Before("<init>")
        static void ask(Object self) {
            doubt();
        }

        @Before("<init>")
        static void ask(Object self, java.util.TimeZone zone) {
            doubt();
        }

        @Before("<init>")
        static void ask(Object self, java.util.Locale locale) {
            doubt();
        }

        @Before("<init>")
        static void ask(Object self, java.util.TimeZone zone, java.util.Locale locale) {
            doubt();
        }
    }

    /** The time that is left may be anything from a little to all of it. The ends are tried. */
    @From("program")
    @Patch({"java.util.concurrent.locks.Condition",
        "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject"})
    static final class RemainderPatch {
        @Replace
        static long awaitNanos(Condition self, long nanos) throws InterruptedException {
            long left = self.awaitNanos(nanos);
            if (nanos >= NEVER || Machine.choose(0, 1) == 0) {
                return left;
            }
            return left > 0 ? 1 : 0;
        }
    }
}
