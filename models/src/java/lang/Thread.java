package java.lang;

import basl.model.Atomic;
import basl.model.Keeps;
import basl.model.Label;
import basl.model.Machine;
import java.security.AccessControlContext;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A thread. A field that the program never reads costs no states, so each has one purpose. */
@Keeps({"ofPlatform", "ofVirtual", "startVirtualThread"})
@Label({"{name}", "Thread-{number}"})
@SuppressWarnings("removal")
public class Thread implements Runnable {
    public static final int MIN_PRIORITY = 1;
    public static final int NORM_PRIORITY = 5;
    public static final int MAX_PRIORITY = 10;
    /** From this release on, a thread's text has its id. */
    private static final int NUMBERED_TEXTS = 19;

    /** Whether there has been a second thread. */
    static volatile boolean hasStartedAny;
    private static volatile int unnamed;
    private static volatile long created;
    private static volatile int living;
    private static volatile UncaughtExceptionHandler defaultHandler;

    /** The JDK's code uses these by their names. */
    ThreadLocal.ThreadLocalMap threadLocals;
    ThreadLocal.ThreadLocalMap inheritableThreadLocals;
    volatile Object parkBlocker;
    long threadLocalRandomSeed;
    int threadLocalRandomProbe;
    int threadLocalRandomSecondarySeed;
    AccessControlContext inheritedAccessControlContext;
    final long tid;

    /** The permit of {@link Parking}, and the thread's own {@link Clock}. */
    volatile boolean hasPermit;
    public long timeWaited;
    volatile boolean isStarted;
    boolean isVirtual;
    /** The key that this thread is hashing for a table, and whether that used an identity. */
    public Object hashedKey;
    public boolean hashedIdentity;

    private final Runnable target;
    private final int number;
    /** Null stands for the main group. */
    private final ThreadGroup group;
    /** Null stands for the program's loader, unless it has been set. */
    private volatile ClassLoader contextClassLoader;
    private volatile boolean hasOwnLoader;
    private volatile String name;
    private volatile int priority;
    private volatile boolean isDaemon;
    private volatile boolean isFinished;
    private volatile boolean isInterrupted;
    private volatile UncaughtExceptionHandler handler;
    /** Counted only in a thread without a target, whose own code may well notify it. */
    private volatile int joiners;

    /** What getState gives. */
    public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

    /** What is told of a throwable that ends a thread. */
    @FunctionalInterface
    public interface UncaughtExceptionHandler {
        void uncaughtException(Thread thread, Throwable thrown);
    }

    public Thread() {
        this(null, null, null, true, currentThread());
    }

    public Thread(Runnable target) {
        this(null, target, null, true, currentThread());
    }

    public Thread(ThreadGroup group, Runnable target) {
        this(group, target, null, true, currentThread());
    }

    public Thread(String name) {
        this(null, null, named(name), true, currentThread());
    }

    public Thread(ThreadGroup group, String name) {
        this(group, null, named(name), true, currentThread());
    }

    public Thread(Runnable target, String name) {
        this(null, target, named(name), true, currentThread());
    }

    public Thread(ThreadGroup group, Runnable target, String name) {
        this(group, target, named(name), true, currentThread());
    }

    public Thread(ThreadGroup group, Runnable target, String name, long stackSize) {
        this(group, target, named(name), true, currentThread());
    }

    public Thread(ThreadGroup group, Runnable target, String name, long size, boolean inherits) {
        this(group, target, named(name), inherits, currentThread());
    }

    Thread(ThreadGroup group, Runnable target, String name, boolean inherits, Thread parent) {
        this.target = target;
        this.name = name;
        number = name == null ? nextNumber() : 0;
        tid = nextId();
        priority = parent == null ? NORM_PRIORITY : parent.priority;
        this.group = group != null || parent == null ? group : parent.group;
        if (parent != null) {
            isDaemon = parent.isDaemon;
            contextClassLoader = parent.contextClassLoader;
            hasOwnLoader = parent.hasOwnLoader;
            if (inherits && parent.inheritableThreadLocals != null) {
                inheritableThreadLocals =
                        ThreadLocal.createInheritedMap(parent.inheritableThreadLocals);
            }
        }
    }

    private static String named(String name) {
        if (name == null) {
            throw new NullPointerException("name cannot be null");
        }
        return name;
    }

    @Atomic
    private static int nextNumber() {
        return unnamed++;
    }

    @Atomic
    private static long nextId() {
        return ++created;
    }

    /** Where each of the JDK's static initialisers begins. */
    static void boot() {
        Machine.become(new Thread(null, null, "main", false, null));
    }

    /** Where the program begins. */
    static void launch(String[] arguments) {
        Thread main = new Thread(null, null, "main", false, null);
        main.isStarted = true;
        living = 1;
        Machine.become(main);
        try {
            Machine.main(arguments);
        } catch (Throwable thrown) {
            main.die(thrown);
        }
        main.finish();
        End.afterEnd(main);
    }

    /** Where every other thread begins. */
    static void live(Thread thread) {
        try {
            thread.run();
        } catch (Throwable thrown) {
            thread.die(thrown);
        }
        thread.finish();
        End.afterEnd(thread);
    }

    private void die(Throwable thrown) {
        if (!(thrown instanceof AssertionError)) {
            Machine.fail("exception", thrown);
        }
        try {
            getUncaughtExceptionHandler().uncaughtException(this, thrown);
        } catch (Throwable ignored) {
            // The virtual machine ignores it too.
        }
    }

    @Atomic
    private void finish() {
        // An ending thread takes its own monitor, and notifies those that wait on it.
        Machine.pass(this, true);
        isFinished = true;
        living--;
    }

    public static Thread currentThread() {
        return Machine.current();
    }

    @Override
    public void run() {
        if (target != null) {
            target.run();
        }
    }

    public void start() {
        begin();
    }

    /** Starts it, whatever its class overrides. */
    final void begin() {
        Machine.makeKnown("startsThreads");
        if (!tryToStart()) {
            throw new IllegalThreadStateException();
        }
        End.beforeStart(this);
        Machine.spawn(this, isDaemon);
    }

    @Atomic
    private boolean tryToStart() {
        Machine.pass(this, false);
        if (isStarted) {
            return false;
        }
        isStarted = true;
        hasStartedAny = true;
        living++;
        return true;
    }

    public final void join() throws InterruptedException {
        awaitEnd(Clock.NEVER);
    }

    public final void join(long millis) throws InterruptedException {
        join(millis, 0);
    }

    public final void join(long millis, int nanos) throws InterruptedException {
        awaitEnd(timeOut(millis, nanos));
    }

    public final boolean join(Duration duration) throws InterruptedException {
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        if (!isStarted) {
            throw new IllegalThreadStateException("Thread not started");
        }
        if (nanos > 0) {
            awaitEnd(nanos);
        }
        return isFinished;
    }

    private void awaitEnd(long nanos) throws InterruptedException {
        boolean isTimed = nanos < Clock.NEVER;
        long deadline = Clock.deadline(nanos);
        Machine.pass(this, false);
        if (!isStarted) {
            return;
        }
        // Joining is waiting on the thread's monitor, which lets go of it.
        int holds = Machine.holds(this);
        for (int i = 0; i < holds; i++) {
            Machine.unlock(this);
        }
        boolean isOver = true;
        countJoiners(1);
        if (isTimed || Machine.isKnown("mayInterrupt")) {
            isOver = awaitEndOrInterrupt(isTimed);
        } else {
            Machine.join(this);
        }
        countJoiners(-1);
        Machine.pass(this, false);
        for (int i = 0; i < holds; i++) {
            Machine.lock(this);
        }
        if (!isOver) {
            if (interrupted()) {
                throw new InterruptedException();
            }
            Clock.reach(deadline);
        }
    }

    private void countJoiners(int more) {
        if (target == null) {
            addJoiners(more);
        }
    }

    @Atomic
    private void addJoiners(int more) {
        joiners += more;
    }

    /** Whether a notification goes to a thread that joins this one, and so is lost. */
    final boolean swallowsNotification() {
        if (target != null) {
            Machine.doubt("a thread that joins another may take a notification of its Thread "
                    + "object; use notifyAll, or another lock");
        }
        return joiners > 0 && Machine.choose(0, 1) == 1;
    }

    @Atomic
    private boolean awaitEndOrInterrupt(boolean isTimed) {
        boolean isOver = Machine.ended(this);
        Machine.blame(this, false);
        Machine.await(isOver || isTimed || isInterruptPending(), this);
        return isOver;
    }

    /** Checks a time-out, of which zero means none, and gives it in nanoseconds. */
    static long timeOut(long millis, int nanos) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        if (nanos < 0 || nanos > 999_999) {
            throw new IllegalArgumentException("nanosecond timeout value out of range");
        }
        return millis > 0 || nanos > 0 ? Clock.toNanos(millis) + nanos : Clock.NEVER;
    }

    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        doze(timeOut(millis, nanos));
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            doze(TimeUnit.NANOSECONDS.convert(duration));
        }
    }

    private static void doze(long nanos) throws InterruptedException {
        long deadline = Clock.deadline(nanos);
        if (interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
        Clock.reach(deadline);
    }

    public static void yield() {}

    public static void onSpinWait() {}

    /** As on HotSpot, it gives the permit too. */
    @Atomic
    public void interrupt() {
        Machine.makeKnown("mayInterrupt");
        isInterrupted = true;
        hasPermit |= isStarted;
    }

    public boolean isInterrupted() {
        return Machine.isKnown("mayInterrupt") && isInterrupted;
    }

    public static boolean interrupted() {
        return Machine.isKnown("mayInterrupt") && currentThread().takeInterrupt();
    }

    @Atomic
    private boolean takeInterrupt() {
        boolean was = isInterrupted;
        isInterrupted = false;
        return was;
    }

    /** For models: the current thread's flag, whatever its class overrides. */
    public static boolean isInterruptPending() {
        return Machine.isKnown("mayInterrupt") && currentThread().isInterrupted;
    }

    /** For models: whether the wait that is about to begin may end for no reason. */
    public static boolean wakesSpuriously() {
        return Machine.isKnown("wakesSpuriously") && Machine.choose(0, 1) == 1;
    }

    @Atomic
    public final boolean isAlive() {
        return isStarted && !isFinished;
    }

    public State getState() {
        if (this == currentThread()) {
            return State.RUNNABLE;
        }
        if (!isStarted) {
            return State.NEW;
        }
        if (!isFinished) {
            Machine.unsupported("the state of another thread that is alive");
        }
        return State.TERMINATED;
    }

    public static int activeCount() {
        return living;
    }

    public static boolean holdsLock(Object monitor) {
        return Machine.holds(monitor) > 0;
    }

    public final void setDaemon(boolean on) {
        if (isVirtual && !on) {
            throw new IllegalArgumentException("'false' not legal for virtual threads");
        }
        if (isStarted && isAlive()) {
            throw new IllegalThreadStateException();
        }
        isDaemon = on;
    }

    public final boolean isVirtual() {
        return isVirtual;
    }

    public final boolean isDaemon() {
        return isDaemon;
    }

    public final String getName() {
        String given = name;
        return given != null ? given : "Thread-" + number;
    }

    public final void setName(String name) {
        Machine.pass(this, false);
        this.name = named(name);
    }

    public long getId() {
        return tid;
    }

    public final long threadId() {
        return tid;
    }

    public final ThreadGroup getThreadGroup() {
        if (isFinished) {
            return null;
        }
        return group != null ? group : ThreadPatch.Groups.MAIN;
    }

    public ClassLoader getContextClassLoader() {
        return hasOwnLoader ? contextClassLoader : ClassLoader.getSystemClassLoader();
    }

    public void setContextClassLoader(ClassLoader loader) {
        contextClassLoader = loader;
        hasOwnLoader = true;
    }

    public final void checkAccess() {}

    public StackTraceElement[] getStackTrace() {
        return new StackTraceElement[0];
    }

    public static void dumpStack() {
        new Exception("Stack trace").printStackTrace();
    }

    public final int getPriority() {
        return priority;
    }

    public final void setPriority(int priority) {
        if (priority < MIN_PRIORITY || priority > MAX_PRIORITY) {
            throw new IllegalArgumentException();
        }
        this.priority = priority;
    }

    public UncaughtExceptionHandler getUncaughtExceptionHandler() {
        UncaughtExceptionHandler given = handler;
        return given != null ? given : getThreadGroup();
    }

    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        this.handler = handler;
    }

    public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        return defaultHandler;
    }

    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        defaultHandler = handler;
    }

    @Override
    protected Object clone() throws CloneNotSupportedException {
        throw new CloneNotSupportedException();
    }

    @Override
    public String toString() {
        ThreadGroup current = getThreadGroup();
        return "Thread[" + (Machine.release() >= NUMBERED_TEXTS ? "#" + tid + "," : "") + getName()
                + "," + priority + "," + (current == null ? "" : current.getName()) + "]";
    }
}
