package java.lang;

import basl.model.Atomic;
import basl.model.Keys;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Order;
import basl.model.Patch;
import basl.model.Replace;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * A limit on the time that a test takes. Only the time that passes while every thread waits or
 * spins counts, since ordinary steps take none.
 */
@Order("unordered")
public final class TimeLimit {
    private static volatile TimeLimit active;

    private final long nanos;
    /** Whether the test fails as soon as it has run out. */
    private final boolean isFatal;
    private volatile long left;
    /** At most this much more has passed while threads spun on the clock. */
    private volatile long spun;
    private volatile TimeLimit next;

    private TimeLimit(long nanos, boolean isFatal) {
        this.nanos = nanos;
        this.isFatal = isFatal;
        left = nanos;
    }

    @Atomic
    public static TimeLimit begin(long nanos, boolean isFatal) {
        Machine.makeKnown("limitsTime");
        TimeLimit limit = new TimeLimit(nanos, isFatal);
        limit.next = active;
        active = limit;
        return limit;
    }

    /** Whether it has run out. */
    @Atomic
    public boolean end() {
        if (active == this) {
            active = next;
        } else {
            TimeLimit earlier = active;
            while (earlier.next != this) {
                earlier = earlier.next;
            }
            earlier.next = next;
        }
        return left == 0;
    }

    /** It must be called atomically. */
    static void pass(long nanos) {
        for (TimeLimit limit = active; limit != null; limit = limit.next) {
            limit.left = limit.left > nanos ? limit.left - nanos : 0;
            limit.doubtIfUsedUp();
        }
    }

    /** So must this. The clock jumps for a thread that spins on it, maybe further than it needs. */
    static void spin(long nanos) {
        for (TimeLimit limit = active; limit != null && nanos > 0; limit = limit.next) {
            if (limit.spun < limit.left) {
                limit.spun += nanos;
                limit.doubtIfUsedUp();
            }
        }
    }

    private void doubtIfUsedUp() {
        if (left > 0 && spun >= left) {
            Machine.doubt("the time limit may run out while a thread spins on the clock; "
                    + "let it sleep instead, or raise the limit");
        }
    }

    /** The current thread's wait is over, so a failure is located there. */
    static void check() {
        TimeLimit limit = exceeded();
        if (limit != null) {
            Tests.fail(new TimeoutException("the test timed out after " + limit.millis()));
        }
    }

    @Atomic
    private static TimeLimit exceeded() {
        TimeLimit limit = active;
        while (limit != null && !(limit.isFatal && limit.left == 0)) {
            limit = limit.next;
        }
        return limit;
    }

    private String millis() {
        return millis(nanos);
    }

    private static String millis(long nanos) {
        return nanos / Clock.NANOS_PER_MILLI + " ms";
    }

    /** Waits until a thread has ended, or nothing but an endless wait lies ahead. */
    @Atomic
    public static void awaitEndOrStandstill(Thread thread) {
        Machine.await(Machine.ended(thread) || Timeouts.areNone() && Machine.idle(), thread);
    }

    /** JUnit would read the clock, which may stall, or wait for a time that may end early. */
    @Patch("org.junit.jupiter.api.Assertions")
    static final class AssertionsPatch {
        private static final String EXECUTE =
                "virtual org/junit/jupiter/api/function/Executable execute ()V";
        private static final String GET =
                "virtual org/junit/jupiter/api/function/ThrowingSupplier get ()Ljava/lang/Object;";
        private static final String FAIL =
                "static org/junit/jupiter/api/Assertions fail"
                + " (Ljava/lang/String;)Ljava/lang/Object;";

        @Replace("assertTimeout")
        static void execute(Duration time, Object work) {
            execute(time, work, null);
        }

        @Replace("assertTimeout")
        static void execute(Duration time, Object work, Object message) {
            measure(time, EXECUTE, work, message);
        }

        @Replace("assertTimeout")
        static Object get(Duration time, Object work) {
            return get(time, work, null);
        }

        @Replace("assertTimeout")
        static Object get(Duration time, Object work, Object message) {
            return measure(time, GET, work, message);
        }

        @Replace("assertTimeoutPreemptively")
        static void executeApart(Duration time, Object work) throws Throwable {
            executeApart(time, work, null);
        }

        @Replace("assertTimeoutPreemptively")
        static void executeApart(Duration time, Object work, Object message) throws Throwable {
            preempt(time, new Work(EXECUTE, work), message);
        }

        @Replace("assertTimeoutPreemptively")
        static Object getApart(Duration time, Object work) throws Throwable {
            return getApart(time, work, null);
        }

        @Replace("assertTimeoutPreemptively")
        static Object getApart(Duration time, Object work, Object message) throws Throwable {
            return preempt(time, new Work(GET, work), message);
        }

        private static Object measure(Duration time, String method, Object work, Object message) {
            TimeLimit limit = begin(Math.max(nanosOf(time), 1), false);
            Object result;
            boolean isLate;
            try {
                result = invoke(method, work);
            } finally {
                isLate = limit.end();
            }
            return isLate
                    ? fail(message, "execution exceeded timeout of " + limit.millis()) : result;
        }

        private static Object preempt(Duration time, Work work, Object message) throws Throwable {
            long nanos = nanosOf(time);
            Thread thread = new Thread(work, "junit-timeout-thread");
            thread.start();
            Waiting.join(thread, nanos < Clock.NEVER, true, nanos);
            if (thread.isAlive()) {
                return giveUp(thread, message, "execution timed out after " + millis(nanos));
            }
            work.rethrow();
            return work.result;
        }

        private static Object giveUp(Thread thread, Object message, String cause) {
            Machine.discover("interruptsLateWork");
            if (Machine.isKnown("interruptsLateWork")) {
                thread.interrupt();
            }
            return fail(message, cause);
        }

        private static long nanosOf(Duration time) {
            return TimeUnit.NANOSECONDS.convert(time);
        }

        private static Object fail(Object message, String cause) {
            Object prefix = message instanceof Supplier<?> supplier ? supplier.get() : message;
            return invoke(FAIL, prefix == null ? cause : prefix + " ==> " + cause);
        }

        static Object invoke(String method, Object argument) {
            return Linked.invoke(Keys.number(method), new Object[] {argument});
        }
    }

    private static final class Work extends Tests.Part {
        private final String method;
        private final Object target;
        private Object result;

        Work(String method, Object target) {
            this.method = method;
            this.target = target;
        }

        @Override
        public void evaluate() {
            result = AssertionsPatch.invoke(method, target);
        }
    }
}
