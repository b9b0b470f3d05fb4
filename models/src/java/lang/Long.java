package java.lang;

import basl.model.Label;
import basl.model.Machine;

/** A boxed long. */
@Label("{value}")
public final class Long extends Number implements Comparable<Long> {
    public static final long MIN_VALUE = 0x8000_0000_0000_0000L;
    public static final long MAX_VALUE = 0x7FFF_FFFF_FFFF_FFFFL;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    /** The linker answers reads of this. */
    public static final Class<Long> TYPE = null;

    private final long value;

    public Long(long value) {
        this.value = value;
    }

    public Long(String text) {
        value = parseLong(text);
    }

    public static Long valueOf(long value) {
        if (value >= Byte.MIN_VALUE && value <= Byte.MAX_VALUE) {
            return (Long) Machine.intern((int) value);
        }
        return new Long(value);
    }

    public static Long valueOf(String text) {
        return valueOf(parseLong(text));
    }

    @Override
    public int intValue() {
        return (int) value;
    }

    @Override
    public long longValue() {
        return value;
    }

    @Override
    public float floatValue() {
        return value;
    }

    @Override
    public double doubleValue() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Long box && box.value == value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(long value) {
        return (int) (value ^ value >>> Integer.SIZE);
    }

    @Override
    public int compareTo(Long other) {
        return compare(value, other.value);
    }

    public static int compare(long x, long y) {
        return x == y ? 0 : x < y ? -1 : 1;
    }

    @Override
    public String toString() {
        return toString(value);
    }

    public static String toString(long value) {
        return String.valueOf(value);
    }

    public static Long valueOf(String text, int radix) {
        return valueOf(parseLong(text, radix));
    }

    public static long parseLong(String text) {
        return parseLong(text, 10);
    }

    public static long parseLong(String text, int radix) {
        return Numerals.parse(text, radix, MIN_VALUE, MAX_VALUE);
    }

    public static long parseLong(CharSequence text, int begin, int end, int radix) {
        return parseLong(AbstractStringBuilder.part(text, begin, end), radix);
    }

    public static String toString(long value, int radix) {
        return Numerals.signed(value, Numerals.orDecimal(radix));
    }

    public static String toUnsignedString(long value, int radix) {
        return Numerals.unsigned(value, Numerals.orDecimal(radix));
    }

    public static String toUnsignedString(long value) {
        return Numerals.unsigned(value, 10);
    }

    public static String toHexString(long value) {
        return Numerals.unsigned(value, 16);
    }

    public static String toOctalString(long value) {
        return Numerals.unsigned(value, 8);
    }

    public static String toBinaryString(long value) {
        return Numerals.unsigned(value, 2);
    }

    public static long sum(long x, long y) {
        return x + y;
    }

    public static long max(long x, long y) {
        return Math.max(x, y);
    }

    public static long min(long x, long y) {
        return Math.min(x, y);
    }

    public static int signum(long value) {
        return compare(value, 0);
    }

    public static int compareUnsigned(long x, long y) {
        return compare(x ^ MIN_VALUE, y ^ MIN_VALUE);
    }

    public static long highestOneBit(long bits) {
        return bits == 0 ? 0 : 1L << (SIZE - 1 - numberOfLeadingZeros(bits));
    }

    public static long lowestOneBit(long bits) {
        return bits & -bits;
    }

    public static int numberOfTrailingZeros(long bits) {
        return bits == 0 ? SIZE : SIZE - 1 - numberOfLeadingZeros(bits & -bits);
    }

    public static long rotateLeft(long bits, int distance) {
        return bits << distance | bits >>> -distance;
    }

    public static long rotateRight(long bits, int distance) {
        return rotateLeft(bits, -distance);
    }

    public static long divideUnsigned(long x, long y) {
        long estimate = y < 0 ? 0 : (x >>> 1) / y * 2;
        return compareUnsigned(x - estimate * y, y) < 0 ? estimate : estimate + 1;
    }

    public static long remainderUnsigned(long x, long y) {
        return x - divideUnsigned(x, y) * y;
    }

    public static int bitCount(long bits) {
        int count = 0;
        for (long rest = bits; rest != 0; rest &= rest - 1) {
            count++;
        }
        return count;
    }

    public static int numberOfLeadingZeros(long bits) {
        int highest = 0;
        for (int step = SIZE / 2; step > 0; step /= 2) {
            if (bits >>> (highest + step) != 0) {
                highest += step;
            }
        }
        return bits == 0 ? SIZE : SIZE - 1 - highest;
    }

    public static long reverse(long bits) {
        return reverseGroups(bits, 1);
    }

    public static long reverseBytes(long bits) {
        return reverseGroups(bits, Byte.SIZE);
    }

    private static long reverseGroups(long bits, int width) {
        long reversed = 0;
        for (int shift = 0; shift < SIZE; shift += width) {
            reversed = reversed << width | (bits >>> shift & (1 << width) - 1);
        }
        return reversed;
    }
}
