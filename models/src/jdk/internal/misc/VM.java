package jdk.internal.misc;

/** The buffered streams of later JDKs ask this before they choose a size. */
public final class VM {
    private VM() {}

    public static boolean isBooted() {
        return true;
    }
}
