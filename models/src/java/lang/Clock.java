package java.lang;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Order;
import basl.model.Patch;
import basl.model.Pure;
import basl.model.Replace;
import java.util.concurrent.locks.Condition;

/**
 * The virtual clock. It advances when a sleep ends or a time-out expires. Once in a run, a thread
 * that reads it may stall for just under the threshold of {@link Timeouts}.
 *
 * <p>The synchronisers only ask whether their own time-out has expired, so they read a clock of
 * their thread's. That keeps a loop around a timed wait finite.
 *
 * <p>Nothing here branches on the time, so a clock that is only printed is no part of a state.
 */
@Order("unordered")
public final class Clock {
    /** A time-out of 146 years is the idiom for having none. Four times this is zero. */
    public static final long NEVER = 1L << 62;
    public static final long NANOS_PER_MILLI = 1_000_000;

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long START_SECONDS = 1_700_000_000L;
    public static final long START_MILLIS = 1000 * START_SECONDS;
    private static final long DAY_MILLIS = 24 * 60 * 60 * 1000;
    /** How much time passes at once while a thread spins on the clock. */
    private static final long SPIN_NANOS = 100 * NANOS_PER_MILLI;

    private static volatile long now = NANOS_PER_SECOND;
    /** When no thread could move, most recently. */
    private static volatile long idleAt = NANOS_PER_SECOND;
    private static volatile boolean isBehind;
    /** 0 or 1. */
    private static volatile long stalls;

    private Clock() {}

    public static long toNanos(long millis) {
        return millis < NEVER / NANOS_PER_MILLI ? millis * NANOS_PER_MILLI : NEVER;
    }

    /** The program's own code may compare a time with a constant, so it starts early or late. */
    static void start() {
        if (Machine.isKnown("programReadsClock")) {
            now += Machine.choose(0, 1) * (NEVER / 4);
            idleAt = now;
        }
    }

    static long after(long nanos) {
        return Machine.isKnown("readsClock") ? now + nanos : 0;
    }

    public static long nanosUntil(long millis) {
        return toNanos(Math.max(millis - START_MILLIS, 0)) - now;
    }

    /**
     * A wait has lasted until its deadline. Waits that end early may hold the other threads up for
     * less than the threshold in all. Past that the clock stays behind, and cannot be read.
     */
    @Atomic
    public static void reach(long deadline, boolean isEarly, boolean isIdle) {
        if (Machine.isKnown("clockMatters") && isEarly && Timeouts.isLong(deadline - idleAt)
                && !(Thread.currentThread().hasReadClock && Timeouts.isLong(deadline - now)
                        && !Timeouts.isLong(now - idleAt))) {
            isBehind = true;
        } else if (Machine.isKnown("readsClock")) {
            now = later(now, deadline);
            idleAt = isIdle ? now : idleAt;
        }
    }

    @Pure
    private static long later(long time, long deadline) {
        return deadline > time && deadline < NEVER ? deadline : time;
    }

    /** Nothing stalls while a library is set up, which would multiply all that follows. */
    @Atomic
    private static long read() {
        boolean isSetUp = !Machine.isKnown("startsThreads") || Thread.hasStartedAny;
        return read(isSetUp && !Machine.isKnown("isBooting") ? Machine.stalls() : 0);
    }

    @Atomic
    private static long read(int isStalling) {
        Machine.makeKnown("readsClock");
        if (Machine.isKnown("isBooting")) {
            return now;
        }
        if (Machine.isKnown("clockMatters")) {
            Machine.assume(!isBehind);
        }
        long stall = isStalling * (1 - stalls);
        long spin = Machine.spinning() * SPIN_NANOS;
        stalls += stall;
        now += Machine.stall(stall * longestStall()) + spin;
        idleAt += spin;
        Timeouts.pass(spin);
        if (Machine.isKnown("limitsTime")) {
            TimeLimit.spin(spin);
        }
        return assumed(now);
    }

    private static long programsTime() {
        Machine.makeKnown("programReadsClock");
        Thread.currentThread().hasReadClock = true;
        return readOrStall();
    }

    /** In one step, so that the checker sees that time could have passed instead. */
    @Atomic
    private static long readOrStall() {
        return read(Machine.choose(0, 1));
    }

    @Pure
    private static long longestStall() {
        long threshold = Machine.isKnown("hasThreshold") ? Machine.threshold() : DAY_MILLIS;
        return threshold > 0 ? (threshold - 1) * NANOS_PER_MILLI : 0;
    }

    /** Pure, so that a proof says nothing of a time that is only printed. */
    @Pure
    private static long assumed(long time) {
        if (Machine.isKnown("hasThreshold")) {
            if (Machine.isKnown("hasTimedWaits") && Machine.isKnown("startsThreads")) {
                Machine.discover("clockMatters");
            }
            Machine.assuming("the clock advances only by sleeps, time-outs and one stall, and "
                    + "holds no thread up for {threshold} (`--time-threshold`)");
        } else {
            doubt();
        }
        return time;
    }

    public static long nanosSince(long seconds) {
        return (START_SECONDS - seconds) * NANOS_PER_SECOND + read();
    }

    private static void doubt() {
        Machine.doubt("the clock can show any time; pass the time in, or leave the timing out");
    }

    /** The clocks, by who asks. */
    @Patch("java.lang.System")
    static final class ReadingPatch {
        @Replace
        static long nanoTime() {
            return read();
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
        static long programsNanos() {
            return Machine.reading(programsTime());
        }

        @From("program")
        @Replace("currentTimeMillis")
        static long programsMillis() {
            return Machine.reading(START_MILLIS + programsTime() / NANOS_PER_MILLI);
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

    /** What is left of a short time may be a little or all of it. Those two ends are tried. */
    @From("program")
    @Patch({"java.util.concurrent.locks.Condition",
        "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject"})
    static final class RemainderPatch {
        @Replace
        static long awaitNanos(Condition self, long nanos) throws InterruptedException {
            long left = self.awaitNanos(nanos);
            if (nanos >= NEVER || Timeouts.isRemainder(left) || Machine.choose(0, 1) == 0) {
                return left;
            }
            return left > 0 ? 1 : 0;
        }
    }
}
