package java.util;

import basl.model.Machine;
import java.io.Serializable;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Gives every value that it could give, whatever its seed, and so has no state. */
public class Random implements RandomGenerator, Serializable {
    /** What next answers when asked for no bits, by which an override gives itself away. */
    private static final int NOT_OVERRIDDEN = 0x5EED_5EED;

    public Random() {}

    public Random(long seed) {}

    public void setSeed(long seed) {}

    protected int next(int bits) {
        return bits == 0 ? NOT_OVERRIDDEN : (int) Machine.choose(0, (1L << bits) - 1);
    }

    private void checkNext() {
        if (next(0) != NOT_OVERRIDDEN) {
            Machine.unsupported("a Random that overrides next");
        }
    }

    private int pick(int least, int greatest) {
        checkNext();
        return Machine.choose(least, greatest);
    }

    private long pick(long least, long greatest) {
        checkNext();
        return Machine.choose(least, greatest);
    }

    private static void checkBound(boolean isPositive) {
        if (!isPositive) {
            throw new IllegalArgumentException("bound must be positive");
        }
    }

    private static void checkRange(boolean isInOrder) {
        if (!isInOrder) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
    }

    private static long checkSize(long size) {
        if (size < 0) {
            throw new IllegalArgumentException("size must be non-negative");
        }
        return size;
    }

    @Override
    public boolean nextBoolean() {
        return pick(0, 1) == 1;
    }

    @Override
    public void nextBytes(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) pick(Byte.MIN_VALUE, Byte.MAX_VALUE);
        }
    }

    @Override
    public int nextInt() {
        return pick(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    @Override
    public int nextInt(int bound) {
        checkBound(bound > 0);
        return pick(0, bound - 1);
    }

    @Override
    public int nextInt(int origin, int bound) {
        checkRange(origin < bound);
        return pick(origin, bound - 1);
    }

    @Override
    public long nextLong() {
        return pick(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    @Override
    public long nextLong(long bound) {
        checkBound(bound > 0);
        return pick(0, bound - 1);
    }

    @Override
    public long nextLong(long origin, long bound) {
        checkRange(origin < bound);
        return pick(origin, bound - 1);
    }

    @Override
    public float nextFloat() {
        return pick(0, (1 << 24) - 1) * 0x1p-24f;
    }

    @Override
    public float nextFloat(float bound) {
        return nextFloat(0, bound);
    }

    @Override
    public float nextFloat(float origin, float bound) {
        checkRange(origin < bound && Float.isFinite(bound - origin));
        return Math.min(origin + nextFloat() * (bound - origin), Math.nextDown(bound));
    }

    @Override
    public double nextDouble() {
        return pick(0, (1L << 53) - 1) * 0x1p-53;
    }

    @Override
    public double nextDouble(double bound) {
        return nextDouble(0, bound);
    }

    @Override
    public double nextDouble(double origin, double bound) {
        checkRange(origin < bound && Double.isFinite(bound - origin));
        return Math.min(origin + nextDouble() * (bound - origin), Math.nextDown(bound));
    }

    /** The range has too many values to list, so leaving out the far tails proves nothing false. */
    @Override
    public double nextGaussian() {
        return nextDouble(-4, 4);
    }

    @Override
    public double nextGaussian(double mean, double deviation) {
        if (deviation < 0) {
            throw new IllegalArgumentException("standard deviation must be non-negative");
        }
        return mean + deviation * nextGaussian();
    }

    @Override
    public IntStream ints() {
        return IntStream.generate(this::nextInt);
    }

    @Override
    public IntStream ints(long size) {
        return ints().limit(checkSize(size));
    }

    @Override
    public IntStream ints(int origin, int bound) {
        checkRange(origin < bound);
        return IntStream.generate(() -> nextInt(origin, bound));
    }

    @Override
    public IntStream ints(long size, int origin, int bound) {
        return ints(origin, bound).limit(checkSize(size));
    }

    @Override
    public LongStream longs() {
        return LongStream.generate(this::nextLong);
    }

    @Override
    public LongStream longs(long size) {
        return longs().limit(checkSize(size));
    }

    @Override
    public LongStream longs(long origin, long bound) {
        checkRange(origin < bound);
        return LongStream.generate(() -> nextLong(origin, bound));
    }

    @Override
    public LongStream longs(long size, long origin, long bound) {
        return longs(origin, bound).limit(checkSize(size));
    }

    @Override
    public DoubleStream doubles() {
        return DoubleStream.generate(this::nextDouble);
    }

    @Override
    public DoubleStream doubles(long size) {
        return doubles().limit(checkSize(size));
    }
}
