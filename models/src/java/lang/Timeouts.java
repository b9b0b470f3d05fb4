package java.lang;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.Machine;
import basl.model.Order;
import basl.model.Patch;
import java.util.Collection;
import java.util.concurrent.TimeUnit;

/**
 * When a timed wait ends. A sleep or a short time-out may end at any point. A long time-out expires
 * only when no thread can move, and no other is due before it.
 *
 * <p>A wait calls begin, then an atomic guard that asks isDue last, and then end. Until some run
 * has a long time-out, no account is kept.
 */
@Order("unordered")
public final class Timeouts {
    /** The threads that have time left to wait, the earliest first. */
    private static volatile Thread first;

    private Timeouts() {}

    /** Checks the arguments of a wait. */
    static long toNanos(long millis, int nanos) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        if (nanos < 0 || nanos > 999_999) {
            throw new IllegalArgumentException("nanosecond timeout value out of range");
        }
        return Clock.toNanos(millis) + nanos;
    }

    /** Where zero means for ever. It needs no large number, which Spin could not hold. */
    static boolean isTimed(long millis, int nanos) {
        return (millis > 0 || nanos > 0) && millis < Clock.NEVER / Clock.NANOS_PER_MILLI;
    }

    static boolean isLongMillis(long millis) {
        return Machine.isKnown("hasThreshold") && millis >= Machine.threshold();
    }

    public static boolean isLong(long nanos) {
        return nanos > 0 && isLongMillis(nanos / Clock.NANOS_PER_MILLI);
    }

    /** Whether this is what is left of the long wait that has just ended. */
    public static boolean isRemainder(long nanos) {
        return Machine.isKnown("waitsLong") && nanos > 0
                && nanos == Thread.currentThread().patience;
    }

    /** Gives the deadline by the clock. */
    public static long begin(long nanos) {
        return nanos < Clock.NEVER ? begin(nanos, isLong(nanos)) : 0;
    }

    static long begin(long nanos, boolean isLong) {
        Machine.makeKnown("hasTimedWaits");
        if (isLong || Machine.isKnown("limitsTime")
                || Machine.isKnown("clockMatters") && Machine.isKnown("startsThreads")) {
            Machine.discover("waitsLong");
        }
        if (Machine.isKnown("waitsLong") && nanos > 0) {
            enlist(Thread.currentThread(), nanos, isLong || isRemainder(nanos));
        }
        return Clock.after(nanos);
    }

    @Atomic
    private static void enlist(Thread thread, long nanos, boolean isLong) {
        thread.timeLeft = nanos;
        thread.waitsLong = isLong;
        Thread earlier = null;
        Thread later = first;
        while (later != null && later.timeLeft <= nanos) {
            earlier = later;
            later = later.nextTimed;
        }
        thread.nextTimed = later;
        link(earlier, thread);
    }

    private static void link(Thread earlier, Thread later) {
        if (earlier == null) {
            first = later;
        } else {
            earlier.nextTimed = later;
        }
    }

    /** Whether the current thread's wait may end. If so, the guard must not block. */
    public static boolean isDue() {
        if (!Machine.isKnown("waitsLong")) {
            return true;
        }
        Thread thread = Thread.currentThread();
        if (thread.timeLeft == 0 || passesIdly() || !thread.waitsLong) {
            return true;
        }
        Machine.assuming("a time-out of {threshold} or more expires only when no thread can move "
                + "(`--time-threshold`)");
        return false;
    }

    /** Lets the current thread's time run out, if it is next and nothing else can happen. */
    public static boolean passesIdly() {
        if (!Machine.isKnown("waitsLong")) {
            return false;
        }
        long left = Thread.currentThread().timeLeft;
        if (left > 0 && Machine.idle() && left == first.timeLeft) {
            pass(left);
            if (Machine.isKnown("limitsTime")) {
                TimeLimit.pass(left);
            }
            return true;
        }
        return false;
    }

    static boolean areNone() {
        return first == null;
    }

    /** It must be called atomically. */
    static void pass(long nanos) {
        if (Machine.isKnown("waitsLong") && first != null && nanos > 0) {
            while (first != null && first.timeLeft <= nanos) {
                if (first.waitsLong) {
                    Machine.glimpse();
                }
                delist(first);
            }
            for (Thread thread = first; thread != null; thread = thread.nextTimed) {
                thread.timeLeft -= nanos;
            }
        }
    }

    /** Gives the time that is left, which is all of it if no account is kept. */
    public static long end(long nanos, long deadline, boolean hasExpired) {
        return nanos < Clock.NEVER ? endTimed(nanos, deadline, hasExpired) : nanos;
    }

    static long endTimed(long nanos, long deadline, boolean hasExpired) {
        if (hasExpired) {
            Machine.expired(nanos);
        }
        long left = endSleep(nanos, deadline, hasExpired);
        if (Machine.isKnown("spansWaits") && !hasExpired) {
            Thread.currentThread().timeWaited += nanos - left;
        }
        return left;
    }

    static long endSleep(long nanos, long deadline, boolean isOver) {
        boolean isListed = Machine.isKnown("waitsLong") && nanos > 0;
        long left = isListed ? leave(Thread.currentThread()) : nanos;
        if (isOver) {
            Clock.reach(deadline, isListed && left > 0, isListed && left == 0);
            if (Machine.isKnown("limitsTime")) {
                TimeLimit.check();
            }
        }
        return left;
    }

    @Atomic
    private static long leave(Thread thread) {
        long left = thread.timeLeft;
        thread.patience = thread.waitsLong ? left : 0;
        delist(thread);
        return left;
    }

    private static void delist(Thread thread) {
        if (thread.timeLeft > 0) {
            Thread earlier = null;
            for (Thread other = first; other != thread; other = other.nextTimed) {
                earlier = other;
            }
            link(earlier, thread.nextTimed);
            thread.nextTimed = null;
            thread.timeLeft = 0;
            thread.waitsLong = false;
        }
    }

    /** These share one time-out among several waits, by their thread's clock. */
    @Patch({"java.util.concurrent.AbstractExecutorService", "java.util.concurrent.ForkJoinPool",
        "java.util.concurrent.ThreadPerTaskExecutor"})
    static final class SpanPatch {
        @Before({"invokeAll", "invokeAny"})
        static void invoke(Object self, Collection<?> tasks, long time, TimeUnit unit) {
            Machine.makeKnown("spansWaits");
        }
    }
}
