package java.util;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.security.SecureRandom;
import java.util.concurrent.ThreadLocalRandom;

/** A generator without a seed gives every value that it could give, and so has no state. */
@Patch("java.util.Random")
final class RandomPatch {
    private boolean isFree;

    private native void originalNew(long seed);

    private native void originalSetSeed(long seed);

    private native int originalNext(int bits);

    private native int originalNextInt();

    private native int originalNextInt(int bound);

    private native long originalNextLong();

    private native double originalNextDouble();

    /** Whether a value may be chosen at once, and not put together from what next gives. */
    static boolean choosesAtOnce(Object generator) {
        if (generator instanceof ThreadLocalRandom) {
            return true;
        }
        Class<?> type = generator.getClass();
        return (type == Random.class || type == SecureRandom.class)
                && ((RandomPatch) generator).isFree;
    }

    @Replace("<init>")
    void withoutSeed() {
        if (ClassPatch.of(getClass()).isUsers && Overrides.exist(getClass(), "setSeed")) {
            doubtSeed();
        }
        originalNew(0);
        isFree = true;
    }

    @Replace
    void setSeed(long seed) {
        originalSetSeed(seed);
        isFree = false;
    }

    @Replace
    int next(int bits) {
        return isFree ? (int) Machine.choose(0, (1L << bits) - 1) : originalNext(bits);
    }

    @Replace
    int nextInt() {
        return choosesAtOnce(this) ? LocalPatch.anyInt(this) : originalNextInt();
    }

    @Replace
    int nextInt(int bound) {
        boolean chooses = bound > 0 && choosesAtOnce(this);
        return chooses ? Machine.choose(0, bound - 1) : originalNextInt(bound);
    }

    @Replace
    long nextLong() {
        return choosesAtOnce(this) ? LocalPatch.anyLong(this) : originalNextLong();
    }

    @Replace
    double nextDouble() {
        return choosesAtOnce(this) ? LocalPatch.anyDouble(this) : originalNextDouble();
    }

    /** It never has a seed. */
    @Patch("java.util.concurrent.ThreadLocalRandom")
    static final class LocalPatch {
        private static final int DOUBLE_BITS = 53;
        private static final int FLOAT_BITS = 24;

        @Replace("nextInt")
        static int anyInt(Object self) {
            return Machine.choose(Integer.MIN_VALUE, Integer.MAX_VALUE);
        }

        @Replace("nextLong")
        static long anyLong(Object self) {
            return Machine.choose(Long.MIN_VALUE, Long.MAX_VALUE);
        }

        @Replace("nextDouble")
        static double anyDouble(Object self) {
            return Machine.choose(0, (1L << DOUBLE_BITS) - 1) * 0x1p-53;
        }

        @Replace
        static float nextFloat(Object self) {
            return next(self, FLOAT_BITS) * 0x1p-24f;
        }

        @Replace
        static boolean nextBoolean(Object self) {
            return Machine.choose(0, 1) == 1;
        }

        @Replace
        static int next(Object self, int bits) {
            return (int) Machine.choose(0, (1L << bits) - 1);
        }
    }

    /** Where every generator gets its values within bounds. */
    @Patch("jdk.internal.util.random.RandomSupport")
    static final class BoundsPatch {
        private static native int originalBoundedNextInt(Object generator, int origin, int bound);

        private static native long originalBoundedNextLong(Object generator, long bound);

        private static native long originalBoundedNextLong(Object generator, long from, long bound);

        @Replace
        static int boundedNextInt(Object generator, int origin, int bound) {
            return origin < bound && choosesAtOnce(generator)
                    ? Machine.choose(origin, bound - 1)
                    : originalBoundedNextInt(generator, origin, bound);
        }

        @Replace
        static long boundedNextLong(Object generator, long bound) {
            return choosesAtOnce(generator)
                    ? Machine.choose(0, bound - 1) : originalBoundedNextLong(generator, bound);
        }

        @Replace
        static long boundedNextLong(Object generator, long origin, long bound) {
            return origin < bound && choosesAtOnce(generator)
                    ? Machine.choose(origin, bound - 1)
                    : originalBoundedNextLong(generator, origin, bound);
        }

        /** The other generators take their seeds from here. */
        @Before
        static void initialSeed() {
            doubtSeed();
        }

        /** That class takes one even if all its objects are given theirs. */
        @From("java.util.SplittableRandom")
        @Replace("initialSeed")
        static long unusedSeed() {
            return 0;
        }
    }

    /** It cannot choose, since it is split by its state. */
    @Patch("java.util.SplittableRandom")
    static final class SeedlessPatch {
        @Before("<init>")
        static void withoutSeed(Object self) {
            doubtSeed();
        }
    }

    /** The default algorithm never repeats itself, whatever seeds it is given. */
    @Patch("java.security.SecureRandom")
    static final class SecurePatch {
        private static volatile int filled;

        @Replace("<clinit>")
        static void initialise() {}

        @Replace("getDefaultPRNG")
        void useDefault(boolean hasSeed, byte[] seed) {
            ((RandomPatch) (Object) this).isFree = true;
        }

        @Before({"getInstance", "getInstanceStrong", "getAlgorithm", "getProvider", "getParameters",
            "generateSeed", "reseed", "toString"})
        static void askForAlgorithm() {
            Machine.unsupported("the algorithm of a SecureRandom");
        }

        @Replace
        void setSeed(byte[] seed) {
            Objects.requireNonNull(seed);
        }

        @Replace
        int next(int bits) {
            return LocalPatch.next(this, bits);
        }

        /** The bytes differ from call to call, since they are often meant to be unique. */
        @Replace
        void nextBytes(byte[] bytes) {
            Machine.doubt("random bytes can have any values; use a counter");
            new Random(nextSeed()).nextBytes(bytes);
        }

        @Atomic
        private static int nextSeed() {
            return ++filled;
        }
    }

    private static void doubtSeed() {
        Machine.doubt("a generator without a seed can give any value; use java.util.Random");
    }
}
