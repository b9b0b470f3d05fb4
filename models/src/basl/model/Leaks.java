package basl.model;

/** Tells when the program ends, which is when a typestate's accepting states count. */
public final class Leaks {
    /** The threads that are no daemons, less one. */
    private static int others;

    private Leaks() {}

    public static void beforeStart(boolean isDaemon) {
        if (!isDaemon) {
            count(1);
        }
    }

    public static void afterEnd(boolean isDaemon) {
        if (!isDaemon && count(-1) < 0) {
            Machine.audit();
        }
    }

    @Atomic
    private static int count(int more) {
        others += more;
        return others;
    }
}
