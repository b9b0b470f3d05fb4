package jdk.internal.misc;

/** There is no archive of shared classes. */
public final class CDS {
    private CDS() {}

    public static void initializeFromArchive(Class<?> type) {}

    /** Not zero, or ImmutableCollections would read the clock for a salt that is never used. */
    public static long getRandomSeedForDumping() {
        return 1;
    }
}
