package java.lang;

import basl.model.Atomic;
import basl.model.Label;
import basl.model.Leaks;
import basl.model.Machine;

/** A thread. A field that the program never reads costs no states, so each has one purpose. */
@Label({"{name}", "Thread-{number}"})
public class Thread implements Runnable {
    public static final int MIN_PRIORITY = 1;
    public static final int NORM_PRIORITY = 5;
    public static final int MAX_PRIORITY = 10;

    private static volatile int unnamed;
    private static volatile long created;
    private static volatile int living;
    private static volatile UncaughtExceptionHandler defaultHandler;

    /** The values of thread-locals. Once the thread has started, only it uses them. */
    ThreadLocal.Entry locals;
    /** The permit of LockSupport. */
    public volatile boolean hasPermit;
    /** Whether a synchroniser may have parked this thread since it was last given the permit. */
    public volatile boolean isPermitAtRisk;
    /** The key that this thread is hashing for a table, and whether that used an identity. */
    public Object hashedKey;
    public boolean hashedIdentity;

    private final Runnable target;
    private final int number;
    private final long id;
    private volatile String name;
    private volatile int priority;
    private volatile boolean isDaemon;
    private volatile boolean isStarted;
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
        this(null, null, currentThread());
    }

    public Thread(Runnable target) {
        this(target, null, currentThread());
    }

    public Thread(String name) {
        this(null, named(name), currentThread());
    }

    public Thread(Runnable target, String name) {
        this(target, named(name), currentThread());
    }

    /** For a thread of a pool, which takes no number because it has a default name of its own. */
    Thread(Runnable target, boolean isDaemon) {
        this(target, null, currentThread(), 0);
        this.isDaemon = isDaemon;
        priority = NORM_PRIORITY;
    }

    private Thread(Runnable target, String name, Thread parent) {
        this(target, name, parent, name == null ? nextNumber() : 0);
    }

    private Thread(Runnable target, String name, Thread parent, int number) {
        this.target = target;
        this.name = name;
        this.number = number;
        id = nextId();
        priority = parent == null ? NORM_PRIORITY : parent.priority;
        if (parent != null) {
            isDaemon = parent.isDaemon;
            locals = ThreadLocal.inherit(parent.locals);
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

    /** Where the program begins. */
    static void launch(String[] arguments) {
        Thread main = new Thread(null, "main", null);
        main.isStarted = true;
        living = 1;
        Machine.become(main);
        try {
            Machine.main(arguments);
        } catch (Throwable thrown) {
            main.die(thrown);
        }
        main.finish();
        if (Machine.seeksLeaks()) {
            Leaks.afterEnd(false);
        }
    }

    /** Where every other thread begins. */
    static void live(Thread thread) {
        boolean isDaemon = Machine.seeksLeaks() && thread.isDaemon;
        try {
            thread.run();
        } catch (Throwable thrown) {
            thread.die(thrown);
        }
        thread.finish();
        if (Machine.seeksLeaks()) {
            Leaks.afterEnd(isDaemon);
        }
    }

    private void die(Throwable thrown) {
        if (!(thrown instanceof AssertionError)) {
            Machine.fail("exception", thrown);
        }
        UncaughtExceptionHandler own = handler;
        UncaughtExceptionHandler told = own != null ? own : defaultHandler;
        try {
            if (told != null) {
                told.uncaughtException(this, thrown);
            }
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
        if (!tryToStart()) {
            throw new IllegalThreadStateException();
        }
        if (Machine.seeksLeaks()) {
            Leaks.beforeStart(isDaemon);
        }
        Machine.spawn(this, isDaemon);
    }

    @Atomic
    private boolean tryToStart() {
        Machine.pass(this, false);
        if (isStarted) {
            return false;
        }
        isStarted = true;
        living++;
        return true;
    }

    public final void join() throws InterruptedException {
        awaitEnd(false);
    }

    public final void join(long millis) throws InterruptedException {
        join(millis, 0);
    }

    public final void join(long millis, int nanos) throws InterruptedException {
        awaitEnd(isTimed(millis, nanos));
    }

    private void awaitEnd(boolean isTimed) throws InterruptedException {
        CommonPoolThread.beforeWait(isTimed);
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
        if (isTimed || Machine.mayInterrupt()) {
            isOver = awaitEndOrInterrupt(isTimed);
        } else {
            Machine.join(this);
        }
        countJoiners(-1);
        Machine.pass(this, false);
        for (int i = 0; i < holds; i++) {
            Machine.lock(this);
        }
        if (!isOver && interrupted()) {
            throw new InterruptedException();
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

    /** Checks a time-out, of which zero means none. */
    static boolean isTimed(long millis, int nanos) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        if (nanos < 0 || nanos > 999_999) {
            throw new IllegalArgumentException("nanosecond timeout value out of range");
        }
        return millis > 0 || nanos > 0;
    }

    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        isTimed(millis, nanos);
        if (interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
    }

    public static void yield() {}

    public static void onSpinWait() {}

    public void interrupt() {
        isInterrupted = true;
    }

    public boolean isInterrupted() {
        return Machine.mayInterrupt() && isInterrupted;
    }

    public static boolean interrupted() {
        return Machine.mayInterrupt() && currentThread().takeInterrupt();
    }

    @Atomic
    private boolean takeInterrupt() {
        boolean was = isInterrupted;
        isInterrupted = false;
        return was;
    }

    /** For models: the current thread's flag, whatever its class overrides. */
    public static boolean isInterruptPending() {
        return Machine.mayInterrupt() && currentThread().isInterrupted;
    }

    /** For models: whether the wait that is about to begin may end for no reason. */
    public static boolean wakesSpuriously() {
        return Machine.wakesSpuriously() && Machine.choose(0, 1) == 1;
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
        if (isStarted && isAlive()) {
            throw new IllegalThreadStateException();
        }
        isDaemon = on;
    }

    public final boolean isVirtual() {
        return false;
    }

    public final boolean isDaemon() {
        return isDaemon;
    }

    public final String getName() {
        String given = name;
        return given != null ? given : defaultName();
    }

    String defaultName() {
        return "Thread-" + number;
    }

    public final void setName(String name) {
        Machine.pass(this, false);
        this.name = named(name);
    }

    public long getId() {
        return id;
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
        UncaughtExceptionHandler own = handler;
        if (own == null) {
            Machine.unsupported("thread groups");
        }
        return own;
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
        return "Thread[" + getName() + "," + priority + ",main]";
    }
}
