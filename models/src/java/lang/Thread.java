package java.lang;

import basl.model.Atomic;
import basl.model.Keeps;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Order;
import java.security.AccessControlContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A thread. A field that the program never reads costs no states, so each has one purpose. */
@Keeps({"ofPlatform", "ofVirtual", "startVirtualThread"})
@Label({"{name}", "Thread-{number}"})
@SuppressWarnings("removal")
public class Thread implements Runnable {
    public static final int MIN_PRIORITY = 1;
    public static final int NORM_PRIORITY = 5;
    public static final int MAX_PRIORITY = 10;
    /** From this release on, a thread's text has its id, and a thread keeps its task. */
    static final int REWRITTEN = 19;
    /** Among the characteristics that a builder gives. */
    static final int INHERITS_NOTHING = 4;

    /** Whether there has been a second thread. */
    static volatile boolean hasStartedAny;
    private static volatile int unnamed;
    private static volatile long created;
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
    /** Its place among the {@link Timeouts}. */
    volatile long timeLeft;
    volatile boolean waitsLong;
    /** What was left of its last wait, if that was long. To wait for the rest is long too. */
    long patience;
    boolean hasReadClock;
    volatile Thread nextTimed;
    volatile boolean isStarted;
    /** What {@link Monitors} knows of it. Null stands for a thread that runs. */
    volatile State state;
    volatile Object wantedMonitor;
    int monitors;
    /** Null stands for the main group. */
    final ThreadGroup group;
    volatile String name;
    volatile boolean isFinished;
    /** The key that this thread is hashing for a table, and whether that used an identity. */
    public Object hashedKey;
    public boolean hashedIdentity;

    Runnable target;
    private final int number;
    private Object scopedValueBindings;
    /** Null stands for the program's loader, unless it has been set. */
    private volatile ClassLoader contextClassLoader;
    private volatile boolean hasOwnLoader;
    private volatile int priority;
    private volatile boolean isDaemon;
    private volatile boolean isInterrupted;
    private volatile UncaughtExceptionHandler handler;
    /** Counted only in a thread without a target, whose own code may well notify it. */
    volatile int joiners;

    /** What getState gives. */
    public enum State { NEW, RUNNABLE, BLOCKED, WAITING, TIMED_WAITING, TERMINATED }

    /** What is told of a throwable that ends a thread. */
    @FunctionalInterface
    public interface UncaughtExceptionHandler {
        void uncaughtException(Thread thread, Throwable thrown);
    }

    public Thread() {
        this(null, null, null, true, parent());
    }

    public Thread(Runnable target) {
        this(null, target, null, true, parent());
    }

    public Thread(ThreadGroup group, Runnable target) {
        this(group, target, null, true, parent());
    }

    public Thread(String name) {
        this(null, null, named(name), true, parent());
    }

    public Thread(ThreadGroup group, String name) {
        this(group, null, named(name), true, parent());
    }

    public Thread(Runnable target, String name) {
        this(null, target, named(name), true, parent());
    }

    public Thread(ThreadGroup group, Runnable target, String name) {
        this(group, target, named(name), true, parent());
    }

    public Thread(ThreadGroup group, Runnable target, String name, long stackSize) {
        this(group, target, named(name), true, parent());
    }

    public Thread(ThreadGroup group, Runnable target, String name, long size, boolean inherits) {
        this(group, target, named(name), inherits, parent());
    }

    Thread(Runnable target, AccessControlContext context) {
        this(null, target, null, false, parent());
    }

    Thread(ThreadGroup group, String name, int characteristics, Runnable target, long stackSize) {
        this(group, target, name, (characteristics & INHERITS_NOTHING) == 0, parent());
    }

    Thread(ThreadGroup group, String name, int characteristics, Runnable target, long stackSize,
            AccessControlContext context) {
        this(group, name, characteristics, target, stackSize);
    }

    Thread(ThreadGroup group, Runnable target, String name, boolean inherits, Thread parent) {
        this.target = target;
        this.name = name;
        number = name == null ? nextNumber() : 0;
        tid = nextId();
        this.group = group != null || parent == null ? group : parent.group;
        priority = NORM_PRIORITY;
        if (parent != null) {
            ThreadPatch.pass(this.group);
            priority = limited(parent.priority);
            isDaemon = parent.isDaemon;
            if (inherits || Machine.release() < REWRITTEN) {
                contextClassLoader = parent.contextClassLoader;
                hasOwnLoader = parent.hasOwnLoader;
            }
            if (inherits && parent.inheritableThreadLocals != null) {
                inheritableThreadLocals =
                        ThreadLocal.createInheritedMap(parent.inheritableThreadLocals);
            }
        }
    }

    /** Null while all threads are alike, which spares the analyses a link between any two. */
    private static Thread parent() {
        if (Machine.release() < REWRITTEN) {
            Machine.pass(Thread.class, false);
        }
        return Machine.isKnown("threadsDiffer") ? currentThread() : null;
    }

    private static String named(String name) {
        if (name == null) {
            throw new NullPointerException("name cannot be null");
        }
        return name;
    }

    @Atomic
    @Order("unordered")
    private static int nextNumber() {
        return unnamed++;
    }

    static String genThreadName() {
        return "Thread-" + nextNumber();
    }

    @Atomic
    @Order("unordered")
    private static long nextId() {
        return ++created;
    }

    /** Where each of the JDK's static initialisers begins. */
    static void boot() {
        Machine.become(new Thread(null, null, "main", false, null));
    }

    /** Where the program begins. */
    static void launch(String[] arguments) {
        // The threads that ran the JDK's initialisers do not count.
        created = 0;
        Thread main = new Thread(null, null, "main", false, null);
        main.isStarted = true;
        Roster.add(main);
        Machine.become(main);
        Clock.start();
        try {
            Machine.main(arguments);
        } catch (Throwable thrown) {
            main.die(thrown);
        }
        main.finish();
        Roster.succeedMain();
        End.afterEnd(main);
    }

    /** Where every other thread begins. */
    static void live(Thread thread) {
        try {
            if (thread.isVirtual()) {
                thread.target.run();
            } else {
                thread.run();
            }
        } catch (Throwable thrown) {
            thread.die(thrown);
        }
        ThreadPatch.pass(thread.group);
        thread.finish();
        End.afterEnd(thread);
    }

    private void die(Throwable thrown) {
        if (Machine.isKnown("isTest")) {
            // A test that has set a handler expects this.
            if (handler == null && defaultHandler == null) {
                Tests.report(thrown);
            }
        } else if (!(thrown instanceof AssertionError)) {
            Machine.fail("exception", thrown);
        }
        // Unless the user's code can take part, the JDK only prints it, under the stream's lock.
        if (!Machine.isKnown("watchesExceptions") && !Machine.isKnown("redirects")) {
            System.err.flush();
            return;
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
        if (!isVirtual()) {
            Machine.pass(this, true);
        }
        isFinished = true;
        Roster.remove(this);
        if (Machine.isKnown("seesLeftovers") || Machine.isKnown("refersWeakly")) {
            threadLocals = null;
            inheritableThreadLocals = null;
            if (Machine.release() < REWRITTEN) {
                target = null;
            }
        }
    }

    /** Takes its monitor for a moment, as the methods of a platform thread do. */
    final void passMonitor() {
        if (!isVirtual()) {
            Machine.pass(this, false);
        }
    }

    static Thread currentCarrierThread() {
        return Machine.current();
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
        ThreadPatch.pass(group);
        if (!tryToStart()) {
            throw new IllegalThreadStateException();
        }
        End.beforeStart(this);
        Machine.spawn(this, isDaemon);
    }

    @Atomic
    private boolean tryToStart() {
        passMonitor();
        if (isStarted) {
            return false;
        }
        isStarted = true;
        hasStartedAny = true;
        Roster.add(this);
        return true;
    }

    public final void join() throws InterruptedException {
        Waiting.join(this, false, false, 0);
    }

    public final void join(long millis) throws InterruptedException {
        join(millis, 0);
    }

    public final void join(long millis, int nanos) throws InterruptedException {
        long length = Timeouts.toNanos(millis, nanos);
        Waiting.join(this, Timeouts.isTimed(millis, nanos), Timeouts.isLongMillis(millis), length);
    }

    public final boolean join(Duration duration) throws InterruptedException {
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        if (!isStarted) {
            throw new IllegalThreadStateException("Thread not started");
        }
        if (nanos > 0) {
            Waiting.join(this, nanos < Clock.NEVER, Timeouts.isLong(nanos), nanos);
        }
        return isFinished;
    }

    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        Waiting.sleep(Timeouts.toNanos(millis, nanos));
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            Waiting.sleep(TimeUnit.NANOSECONDS.convert(duration));
        }
    }

    public static void yield() {}

    public static void onSpinWait() {}

    /** As on HotSpot, it gives the permit too. */
    @Atomic
    public void interrupt() {
        Machine.makeKnown("mayInterrupt");
        // After a wait that cannot be interrupted, the JDK restores the flag by calling this.
        if (ClassPatch.of(getClass()).isUsers && Overrides.exist(getClass(), "interrupt")) {
            Monitors.inspectWaiting();
        }
        isInterrupted = true;
        hasPermit |= isStarted || isVirtual();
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

    /** For models: whether it has yet to start, and will run this task and no other code. */
    public final boolean onlyRuns(Runnable task) {
        return getClass() == Thread.class && target == task && !isStarted;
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
        return isStarted ? Monitors.stateOf(this) : State.NEW;
    }

    public static int activeCount() {
        return Roster.within(currentThread().group, true).length;
    }

    public static int enumerate(Thread[] all) {
        return currentThread().getThreadGroup().enumerate(all);
    }

    public static Map<Thread, StackTraceElement[]> getAllStackTraces() {
        Map<Thread, StackTraceElement[]> all = new HashMap<>();
        for (Thread thread : Roster.within(ThreadPatch.Groups.SYSTEM, true)) {
            all.put(thread, thread.getStackTrace());
        }
        return all;
    }

    public static boolean holdsLock(Object monitor) {
        return Machine.holds(monitor) > 0;
    }

    public final void setDaemon(boolean on) {
        if (isVirtual() && !on) {
            throw new IllegalArgumentException("'false' not legal for virtual threads");
        }
        if (isStarted && isAlive()) {
            throw new IllegalThreadStateException();
        }
        daemon(on);
    }

    final void daemon(boolean on) {
        Machine.makeKnown("threadsDiffer");
        isDaemon = on;
    }

    public final boolean isVirtual() {
        return Machine.isKnown("hasVirtualThreads") && this instanceof VirtualThread;
    }

    public final boolean isDaemon() {
        return isDaemon;
    }

    @Order("unordered")
    public final String getName() {
        String given = name;
        if (given != null) {
            return given;
        }
        return isVirtual() ? "" : "Thread-" + number;
    }

    @Order("unordered")
    public final void setName(String name) {
        if (hasStartedAny) {
            Machine.glimpse();
        }
        Machine.pass(this, false);
        this.name = named(name);
    }

    public long getId() {
        return tid;
    }

    public final long threadId() {
        return tid;
    }

    @Order("unordered")
    public final ThreadGroup getThreadGroup() {
        if (isFinished) {
            Machine.glimpse();
            return null;
        }
        return ThreadPatch.orMain(group);
    }

    static ThreadGroup virtualThreadGroup() {
        return VirtualThread.GROUP;
    }

    public ClassLoader getContextClassLoader() {
        return hasOwnLoader ? contextClassLoader : ClassLoader.getSystemClassLoader();
    }

    public void setContextClassLoader(ClassLoader loader) {
        Machine.makeKnown("threadsDiffer");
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

    @Order("unordered")
    public final int getPriority() {
        return priority;
    }

    public final void setPriority(int priority) {
        if (priority < MIN_PRIORITY || priority > MAX_PRIORITY) {
            throw new IllegalArgumentException();
        }
        if (!isVirtual() && (Machine.release() >= REWRITTEN || !isFinished)) {
            priority(priority);
        }
    }

    @Order("unordered")
    final void priority(int wanted) {
        if (isStarted) {
            Machine.glimpse();
        }
        Machine.makeKnown("threadsDiffer");
        priority = limited(wanted);
    }

    private int limited(int wanted) {
        return Machine.isKnown("limitsPriorities")
                ? Math.min(wanted, ThreadPatch.orMain(group).getMaxPriority()) : wanted;
    }

    public UncaughtExceptionHandler getUncaughtExceptionHandler() {
        UncaughtExceptionHandler given = handler;
        return given != null && !isFinished ? given : getThreadGroup();
    }

    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        this.handler = handler;
    }

    final void uncaughtExceptionHandler(UncaughtExceptionHandler given) {
        handler = given;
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
        String rest = getName() + "," + priority + "," + (current == null ? "" : current.getName());
        return "Thread[" + (Machine.release() >= REWRITTEN ? shownId() + "," : "") + rest + "]";
    }

    final String shownId() {
        Machine.makeKnown("showsIdentities");
        return "#" + tid;
    }

    public final void stop() {
        if (Machine.release() <= REWRITTEN) {
            Machine.unsupported("stopping a thread");
        }
        throw new UnsupportedOperationException();
    }

    final ThreadLocal.ThreadLocalMap threadLocals() {
        return threadLocals;
    }

    final void setThreadLocals(ThreadLocal.ThreadLocalMap map) {
        threadLocals = map;
    }

    /** These only free native memory when their thread ends, so they are like any others. */
    final ThreadLocal.ThreadLocalMap terminatingThreadLocals() {
        return threadLocals;
    }

    final void setTerminatingThreadLocals(ThreadLocal.ThreadLocalMap map) {
        threadLocals = map;
    }

    final ThreadLocal.ThreadLocalMap inheritableThreadLocals() {
        return inheritableThreadLocals;
    }

    final void setInheritableThreadLocals(ThreadLocal.ThreadLocalMap map) {
        inheritableThreadLocals = map;
    }

    static Object scopedValueBindings() {
        return currentThread().scopedValueBindings;
    }

    static void setScopedValueBindings(Object bindings) {
        currentThread().scopedValueBindings = bindings;
    }

    static Object findScopedValueBindings() {
        return null;
    }

    static Object[] scopedValueCache() {
        return null;
    }

    static void ensureMaterializedForStackWalk(Object bindings) {}
}
