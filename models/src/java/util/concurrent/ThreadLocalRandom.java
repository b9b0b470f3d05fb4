package java.util.concurrent;

import basl.model.Machine;
import java.util.Random;

/** As Random has no state, all threads can share one. */
public final class ThreadLocalRandom extends Random {
    /** Lets the one instance be a constant. */
    private final int value;

    private ThreadLocalRandom(int value) {
        this.value = value;
    }

    public static ThreadLocalRandom current() {
        return (ThreadLocalRandom) Machine.intern(0);
    }

    @Override
    public void setSeed(long seed) {
        throw new UnsupportedOperationException();
    }
}
