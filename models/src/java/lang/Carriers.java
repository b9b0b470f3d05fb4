package java.lang;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.Machine;
import basl.model.Patch;

/**
 * A virtual thread keeps its carrier until it waits, yields or ends, and there may be no other
 * carrier. Only an endless run can show that, so it is followed only for a liveness property.
 */
public final class Carriers {
    /** A new object whenever a carrier has become free. */
    private static volatile Object vacancy;

    private Carriers() {}

    /** What a virtual thread runs for its task. */
    static Runnable carrying(Runnable task) {
        if (!Machine.isKnown("hasLiveness")) {
            return task;
        }
        Machine.makeKnown("sharesCarriers");
        Monitors.watchStates();
        return () -> {
            mount(null);
            try {
                task.run();
            } finally {
                unmount();
            }
        };
    }

    /** Lets another virtual thread have the current one's carrier. */
    public static void offer() {
        if (Machine.isKnown("sharesCarriers")) {
            unmount();
            mount(null);
        }
    }

    static void unmount() {
        if (Thread.currentThread() instanceof VirtualThread thread) {
            free(thread);
        }
    }

    @Atomic
    private static void free(VirtualThread thread) {
        thread.isMounted = false;
        vacancy = new Object();
    }

    /** A thread that has waited for a monitor, which may be null, takes it only on a carrier. */
    static void mount(Object monitor) {
        if (!(Thread.currentThread() instanceof VirtualThread thread) || thread.isMounted) {
            return;
        }
        Object lastVacancy = vacancy;
        VirtualThread occupant = chooseOccupant();
        if (occupant != null) {
            int holds = monitor == null ? 0 : Machine.holds(monitor);
            for (int i = 0; i < holds; i++) {
                Machine.unlock(monitor);
            }
            awaitCarrier(occupant, lastVacancy);
            for (int i = 0; i < holds; i++) {
                Machine.lock(monitor);
            }
        }
        thread.isMounted = true;
    }

    /** The thread that has the last carrier, or null if one is free. */
    @Atomic
    private static VirtualThread chooseOccupant() {
        for (Thread thread : Roster.all()) {
            if (thread instanceof VirtualThread other && other.isMounted
                    && Machine.choose(0, 1) == 1) {
                return other;
            }
        }
        return null;
    }

    @Atomic
    private static void awaitCarrier(VirtualThread occupant, Object lastVacancy) {
        boolean isFree = vacancy != lastVacancy
                || !Machine.isKnown("pinsThreads") && Monitors.isKeptOut(occupant);
        Machine.await(isFree, occupant);
    }

    /** A thread that spins politely. */
    @Patch("java.lang.Thread")
    static final class YieldPatch {
        @Before("yield")
        static void giveWay() {
            offer();
        }
    }
}
