package basl;

import java.util.Random;

/**
 * Choices and assumptions for programs that basl verifies. The checker tries every choice; on an
 * ordinary virtual machine a choice is random, and a false assumption throws.
 */
public final class Verify {
    private Verify() {}

    /** Both false and true. */
    public static boolean choose() {
        return choose(0, 1) == 1;
    }

    /** Every number from low to high, both included. */
    public static int choose(int low, int high) {
        if (low > high) {
            throw new IllegalArgumentException("there is nothing to choose from");
        }
        return between(low, high);
    }

    /** Each of the options. */
    @SafeVarargs
    public static <T> T oneOf(T... options) {
        return options[choose(0, options.length - 1)];
    }

    /** Leaves out the runs in which the condition is false here. */
    public static void assume(boolean condition) {
        if (!condition) {
            throw new IllegalStateException("an assumption is false");
        }
    }

    private static int between(int low, int high) {
        return (int) (low + Math.floorMod(new Random().nextLong(), (long) high - low + 1));
    }
}
