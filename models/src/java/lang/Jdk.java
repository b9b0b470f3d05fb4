package java.lang;

import basl.model.Machine;

/** Where the JDKs that the models follow differ from each other. */
final class Jdk {
    private Jdk() {}

    /** Whether String words a bad index as the lists do. */
    static boolean hasUniformIndexMessages() {
        return Machine.release() >= 18;
    }

    /** Whether a float's text always has the fewest digits that identify it. */
    static boolean hasShortestDecimals() {
        return Machine.release() >= 19;
    }

    /**
     * The fewest threads among which CompletableFuture shares out its tasks. Where the common pool
     * has only one, an older JDK starts a thread for each task instead.
     */
    static int leastCommonPoolSize() {
        return Machine.release() >= 25 ? 1 : 2;
    }
}
