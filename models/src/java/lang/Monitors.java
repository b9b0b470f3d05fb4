package java.lang;

import basl.model.Atomic;
import basl.model.Machine;
import java.util.concurrent.locks.LockSupport;

/**
 * What each thread waits for, and how many monitors it holds. The first is followed only in a
 * program that asks for a thread's state or shares carriers, and the second only where virtual
 * threads can be pinned. The linker calls the first four methods around each lock and unlock.
 */
public final class Monitors {
    private Monitors() {}

    @Atomic
    static void beforeLock(Object monitor) {
        Thread thread = Thread.currentThread();
        thread.wantedMonitor = monitor;
        noteContention(thread);
        if (Machine.isKnown("sharesCarriers") && !Machine.isKnown("pinsThreads")
                && thread.state != null) {
            Carriers.unmount();
        }
    }

    static void afterLock() {
        afterWait();
    }

    static void countLock() {
        Thread.currentThread().monitors++;
    }

    static void countUnlock() {
        Thread.currentThread().monitors--;
    }

    /** Takes a monitor for a moment. Only in an endless run can that keep another thread out. */
    public static void pass(Object monitor) {
        if (Machine.isKnown("hasLiveness")) {
            synchronized (monitor) {
                return;
            }
        }
        if (Machine.isKnown("watchesStates")) {
            beforeLock(monitor);
        }
        Machine.pass(monitor, false);
        afterWait();
    }

    /** A thread that has found a monitor taken stays blocked until it has it. */
    private static void noteContention(Thread thread) {
        if (isKeptOut(thread) && thread.state == null) {
            thread.state = Thread.State.BLOCKED;
        }
    }

    static boolean isKeptOut(Thread thread) {
        Object monitor = thread.wantedMonitor;
        Thread holder = monitor == null ? null : Machine.owner(monitor);
        return holder != null && holder != thread;
    }

    /** Makes inspectsWaiting known by a JDK method, which is linked only if a run calls it. */
    public static void inspectWaiting() {
        LockSupport.getBlocker(Thread.currentThread());
    }

    static void watchStates() {
        Machine.makeKnown("watchesStates");
        Machine.makeKnown("listsThreads");
        Machine.makeKnown("inspectsWaiting");
    }

    /** Of a thread that has been started. */
    @Atomic
    static Thread.State stateOf(Thread thread) {
        watchStates();
        if (thread.isFinished) {
            return Thread.State.TERMINATED;
        }
        noteContention(thread);
        return thread.state == null ? Thread.State.RUNNABLE : thread.state;
    }

    /** The current thread is about to wait, and to give back so many holds of monitors. */
    public static void beforeWait(boolean isTimed, int released) {
        if (Machine.isKnown("watchesStates")) {
            Thread.currentThread().state =
                    isTimed ? Thread.State.TIMED_WAITING : Thread.State.WAITING;
        }
        if (Machine.isKnown("sharesCarriers")) {
            Carriers.unmount();
        }
        // A platform thread counts too, since a virtual one is pinned while it waits to enter.
        if (Machine.isKnown("pinsThreads") && !isTimed
                && Thread.currentThread().monitors > released) {
            Machine.doubt("a thread that waits inside `synchronized` can leave virtual threads "
                    + "without a carrier; use a ReentrantLock, or JDK 24 or later");
        }
    }

    /** The current thread is about to take a lock whose model is a monitor. */
    public static void beforeQueuing(Object lock) {
        if (Machine.isKnown("pinsThreads") && Thread.currentThread().monitors > 0
                && Machine.holds(lock) == 0 && Machine.owner(lock) != null) {
            beforeWait(false, 0);
        }
    }

    static void beforeEnlisting(Object monitor, boolean isTimed) {
        if ((Machine.isKnown("watchesStates") || Machine.isKnown("pinsThreads"))
                && Machine.holds(monitor) > 0) {
            Thread.currentThread().wantedMonitor = monitor;
            beforeWait(isTimed, Machine.holds(monitor));
        }
    }

    static void afterDelisting() {
        if (Machine.isKnown("watchesStates")) {
            Thread.currentThread().state = Thread.State.BLOCKED;
        }
    }

    static void afterWait() {
        if (Machine.isKnown("sharesCarriers")) {
            Carriers.mount(Thread.currentThread().wantedMonitor);
        }
        if (Machine.isKnown("watchesStates")) {
            resume(Thread.currentThread());
        }
    }

    @Atomic
    private static void resume(Thread thread) {
        thread.state = null;
        thread.wantedMonitor = null;
    }

    static void afterNotify(Object monitor, boolean wakesAll) {
        if (Machine.isKnown("watchesStates")) {
            block(monitor, wakesAll);
        }
    }

    /** A thread that is notified is blocked at once. One of several says so itself, later. */
    @Atomic
    private static void block(Object monitor, boolean wakesAll) {
        int waiters = 0;
        for (Thread thread : Roster.all()) {
            waiters += waitsOn(thread, monitor) ? 1 : 0;
        }
        for (Thread thread : Roster.all()) {
            if ((wakesAll || waiters == 1) && waitsOn(thread, monitor)) {
                thread.state = Thread.State.BLOCKED;
            }
        }
    }

    private static boolean waitsOn(Thread thread, Object monitor) {
        return thread.wantedMonitor == monitor && thread.state != null
                && thread.state != Thread.State.BLOCKED;
    }
}
