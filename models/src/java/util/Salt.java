package java.util;

import basl.model.Atomic;
import basl.model.Machine;

/**
 * The random number, one for each run of the JVM, that decides where the traversal of a Set.of or a
 * Map.of begins, and in which direction it goes. Only as much of it is chosen as has mattered yet.
 */
final class Salt {
    private static final long RANGE = 1L << Integer.SIZE;
    private static final int MOST_SLOTS = 16;

    /** How much has been cut off each end of the salt's range. */
    private static volatile long cutBelow;
    private static volatile long cutAbove;
    /** Zero until it is chosen. */
    private static volatile int direction;

    private Salt() {}

    /** Narrows the salt until it names one of so many slots. */
    @Atomic
    static void settle(int slots) {
        if (Machine.isKnown("isBooting")) {
            return;
        }
        long first = cutBelow * slots / RANGE;
        long last = (RANGE - 1 - cutAbove) * slots / RANGE;
        long slot = first;
        if (slots > MOST_SLOTS) {
            Machine.doubt("a large Set.of or Map.of has many orders; use a list or a sorted one");
        } else {
            slot = Machine.choose(first, last);
        }
        cutBelow = Math.max(cutBelow, startOf(slot, slots));
        cutAbove = Math.max(cutAbove, RANGE - startOf(slot + 1, slots));
    }

    private static long startOf(long slot, int slots) {
        return (slot * RANGE + slots - 1) / slots;
    }

    static long value() {
        return cutBelow;
    }

    @Atomic
    static boolean isReversed() {
        if (direction == 0 && !Machine.isKnown("isBooting")) {
            direction = Machine.choose(1, 2);
        }
        return direction == 2;
    }
}
