package basl.model;

/**
 * The primitives over which the library is modelled. Each call becomes one BIR command, and
 * docs/reference/bir.md says what that command does.
 */
public final class Machine {
    private Machine() {}

    /** Every value from low to high, both included. Of too many, some are tried, in doubt. */
    public static native int choose(int low, int high);

    public static native long choose(long low, long high);

    /** Drops the run unless the condition holds. */
    public static native void assume(boolean condition);

    /** Ends the run with the verdict unknown. The argument is a literal that names a feature. */
    public static native void unsupported(String feature);

    /** Goes on, but nothing can be proved now. The argument is a literal: "why; what to try". */
    public static native void doubt(String reason);

    /** Goes on, and a proof names this literal. It may have {threshold} in it. */
    public static native void assuming(String what);

    /** Stands for the innermost line of the user's code that is running. Zero is none. */
    public static native int here();

    /**
     * A letter of the name of the procedure that is so many calls out from the user's innermost.
     * Zero past its end, and for one that is not the user's.
     */
    public static native char frame(int depth, int position);

    /** Goes on, and the user is told of a line from {@link #here}. The text is as for a doubt. */
    public static native void warn(String what, int line);

    /** Violates the property named by a literal, and goes on. The subject is shown by its label. */
    public static native void fail(String property, Object subject);

    /** Writes to standard output, which only a trace shows. */
    public static native void print(char[] text);

    /** Ends the program. */
    public static native void halt();

    /**
     * Unless the condition holds, the outermost {@link Atomic} call has no effect and its thread is
     * blocked. What comes before this in that call should be tests of fields, without loops.
     */
    public static native void await(boolean condition, Object subject);

    /**
     * Says that the next await, if it blocks, waits for this thread, which may be null. If the wait
     * is firm, nothing else can end it. A cycle of such waits is a deadlock.
     */
    public static native void blame(Thread holder, boolean isFirm);

    /** Whether every other thread is blocked, or asks this too. */
    public static native boolean idle();

    /** 1 if threads would otherwise go round for ever, and get nowhere. Else 0. */
    public static native int spinning();

    /** 0, and 1 too if the search can afford that. Else a proof says that it was not tried. */
    public static native int stalls();

    /** Marks how long the thread stalls before it reads the clock. */
    public static native long stall(long nanos);

    /** Gives the same, which is a time that the program has read from the clock. */
    public static native long reading(long time);

    /** Tells a trace that a time-out of this length has expired. */
    public static native void expired(long nanos);

    /** A constant, if hasThreshold is known: the milliseconds from which a time-out is long. */
    public static native long threshold();

    /** With both it is a full fence. */
    public static native void fence(boolean acquires, boolean releases);

    /** Says that a thread may learn something of another without synchronising with it. */
    public static native void glimpse();

    /** Takes an object's monitor, which need not be given back in the same method. */
    public static native void lock(Object monitor);

    public static native void unlock(Object monitor);

    /** How many times the current thread has taken the monitor. */
    public static native int holds(Object monitor);

    /** The thread that holds a monitor, or null. It makes monitors of that class costlier. */
    public static native Thread owner(Object monitor);

    /** Waits until the monitor is free or ours, and wakes all its waiters if asked. */
    public static native void pass(Object monitor, boolean wakesAll);

    /** Joins the monitor's wait set and lets go of the monitor, without blocking. */
    public static native void enlist(Object monitor);

    /** Whether the current thread is still in a wait set. */
    public static native boolean enlisted();

    /** Leaves the wait set without being notified. */
    public static native void delist();

    /** Blocks until out of the wait set, and takes the monitor as often as before enlist. */
    public static native void relock();

    public static native void notifyOne(Object monitor);

    public static native void notifyEvery(Object monitor);

    public static native Thread current();

    /** Makes an object stand for the first thread. */
    public static native void become(Thread thread);

    /** Starts a thread that runs {@code Thread.live}. */
    public static native void spawn(Thread thread, boolean isDaemon);

    /** Blocks until the thread has been started and has ended. */
    public static native void join(Thread thread);

    /** Whether join would return now. It makes the end of every thread a step of its own. */
    public static native boolean ended(Thread thread);

    /** Initialises the main class and calls its main method. */
    public static native void main(String[] arguments);

    /**
     * A constant: whether a fact, named by a literal, holds of the program. The linker knows
     * wakesSpuriously, hasThreshold, hasLiveness, hasTypestate, seeksLeaks, followsStreams, isTest
     * and isBooting.
     */
    public static native boolean isKnown(String fact);

    /** Makes a fact hold of every program that this call is linked into. */
    public static native void makeKnown(String fact);

    /** The same, but only if some run gets to this call. */
    public static native void discover(String fact);

    /** A constant: the system properties that were given, as key=value, with a zero between two. */
    public static native String settings();

    /** Whether something leads to the target, other than through objects of the holder's class. */
    public static native boolean reachable(Object target, Object holder);

    /** Fails for each place whose objects are not all in accepting states. */
    public static native void audit();

    /** A constant: the feature release of the JDK whose classes are linked, such as 17. */
    public static native int release();

    /** The class of an object. */
    public static native Class<?> tag(Object object);

    /** A new array of the same class as another. */
    public static native Object like(Object array, int length);

    public static native int bits(float value);

    public static native long bits(double value);

    public static native float bits(int value);

    public static native double bits(long value);

    /**
     * By a literal: sqrt cbrt sin cos tan asin acos atan sinh cosh tanh exp expm1 log log10 log1p.
     */
    public static native double math(String function, double x);

    /** By a literal: pow atan2 hypot remainder. These follow C where Java differs. */
    public static native double math(String function, double x, double y);
}
