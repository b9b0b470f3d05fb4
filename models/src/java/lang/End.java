package java.lang;

import basl.model.Atomic;
import basl.model.Machine;

/** The program's end, at which shutdown hooks run and what is left undone counts. */
final class End {
    /** The threads that are no daemons, less one. */
    private static int others;

    private End() {}

    static void beforeStart(Thread thread) {
        if ((Machine.isKnown("seeksLeaks") || Machine.isKnown("hasFailedFutures")
                || Machine.isKnown("hasShutdownHooks")) && !thread.isDaemon()) {
            count(1);
        }
    }

    static void afterEnd(Thread thread) {
        if (Machine.isKnown("hasShutdownHooks")) {
            if (!thread.isDaemon() && count(-1) < 0) {
                new Thread(End::shutDown, "DestroyJavaVM").start();
            }
        } else if ((Machine.isKnown("seeksLeaks") || Machine.isKnown("hasFailedFutures"))
                && !thread.isDaemon() && count(-1) < 0) {
            audit();
        }
    }

    private static void shutDown() {
        Shutdown.shutdown();
        halt();
    }

    static void halt() {
        audit();
        Machine.halt();
    }

    private static void audit() {
        if (Machine.isKnown("seeksLeaks")) {
            Machine.audit();
        }
        if (Machine.isKnown("hasFailedFutures")) {
            Unread.warn();
        }
    }

    @Atomic
    private static int count(int more) {
        others += more;
        return others;
    }
}
