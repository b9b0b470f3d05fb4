package java.lang;

import basl.model.Machine;

/** How many processors the machine has: one choice for a run, made when it is first needed. */
public final class Processors {
    /** Enough for every task to run at once. */
    private static final int MANY = 64;
    private static final int MOST_OF_FEW = 3;

    private Processors() {}

    private static final class Chosen {
        static final int COUNT;

        static {
            if (Machine.isKnown("isBooting")) {
                Machine.unsupported("choosing the number of processors while booting");
            }
            COUNT = chooseFrom(1);
        }
    }

    /** The JDK's initialisers only tune spinning and striping by it. */
    static int count() {
        if (Machine.isKnown("isBooting")) {
            return 2;
        }
        Machine.makeKnown("countsProcessors");
        return Chosen.COUNT;
    }

    /** The common pool asks once, and is the same for one as for two. */
    public static int countForPool() {
        if (Machine.isKnown("isBooting")) {
            return 2;
        }
        return Machine.isKnown("countsProcessors") ? Chosen.COUNT : chooseFrom(2);
    }

    private static int chooseFrom(int fewest) {
        int chosen = Machine.choose(fewest, MOST_OF_FEW + 1);
        return chosen > MOST_OF_FEW ? MANY : chosen;
    }
}
