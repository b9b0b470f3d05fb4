package java.lang;

import basl.model.Label;
import basl.model.Machine;

/** A boxed int. */
@Label("{value}")
public final class Integer extends Number implements Comparable<Integer> {
    public static final int MIN_VALUE = 0x8000_0000;
    public static final int MAX_VALUE = 0x7FFF_FFFF;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    /** The linker answers reads of this. */
    public static final Class<Integer> TYPE = null;

    private final int value;

    public Integer(int value) {
        this.value = value;
    }

    public Integer(String text) {
        value = parseInt(text);
    }

    public static Integer valueOf(int value) {
        if (value >= Byte.MIN_VALUE && value <= Byte.MAX_VALUE) {
            return (Integer) Machine.intern(value);
        }
        return new Integer(value);
    }

    public static Integer valueOf(String text) {
        return valueOf(parseInt(text));
    }

    @Override
    public int intValue() {
        return value;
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
        return other instanceof Integer box && box.value == value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(int value) {
        return value;
    }

    @Override
    public int compareTo(Integer other) {
        return compare(value, other.value);
    }

    public static int compare(int x, int y) {
        return x == y ? 0 : x < y ? -1 : 1;
    }

    @Override
    public String toString() {
        return toString(value);
    }

    public static String toString(int value) {
        return String.valueOf(value);
    }

    public static Integer valueOf(String text, int radix) {
        return valueOf(parseInt(text, radix));
    }

    public static int parseInt(String text) {
        return parseInt(text, 10);
    }

    public static int parseInt(String text, int radix) {
        return (int) Numerals.parse(text, radix, MIN_VALUE, MAX_VALUE);
    }

    public static int parseInt(CharSequence text, int begin, int end, int radix) {
        return parseInt(AbstractStringBuilder.part(text, begin, end), radix);
    }

    public static String toString(int value, int radix) {
        return Numerals.signed(value, Numerals.orDecimal(radix));
    }

    public static String toUnsignedString(int value, int radix) {
        return Numerals.unsigned(toUnsignedLong(value), Numerals.orDecimal(radix));
    }

    public static String toUnsignedString(int value) {
        return Numerals.unsigned(toUnsignedLong(value), 10);
    }

    public static String toHexString(int value) {
        return Numerals.unsigned(toUnsignedLong(value), 16);
    }

    public static String toOctalString(int value) {
        return Numerals.unsigned(toUnsignedLong(value), 8);
    }

    public static String toBinaryString(int value) {
        return Numerals.unsigned(toUnsignedLong(value), 2);
    }

    public static int sum(int x, int y) {
        return x + y;
    }

    public static int max(int x, int y) {
        return Math.max(x, y);
    }

    public static int min(int x, int y) {
        return Math.min(x, y);
    }

    public static int signum(int value) {
        return compare(value, 0);
    }

    public static int compareUnsigned(int x, int y) {
        return compare(x ^ MIN_VALUE, y ^ MIN_VALUE);
    }

    public static int highestOneBit(int bits) {
        return bits == 0 ? 0 : 1 << (SIZE - 1 - numberOfLeadingZeros(bits));
    }

    public static int lowestOneBit(int bits) {
        return bits & -bits;
    }

    public static int numberOfTrailingZeros(int bits) {
        return bits == 0 ? SIZE : SIZE - 1 - numberOfLeadingZeros(bits & -bits);
    }

    public static int rotateLeft(int bits, int distance) {
        return bits << distance | bits >>> -distance;
    }

    public static int rotateRight(int bits, int distance) {
        return rotateLeft(bits, -distance);
    }

    public static long toUnsignedLong(int value) {
        return value & 0xFFFF_FFFFL;
    }

    public static int divideUnsigned(int x, int y) {
        return (int) (toUnsignedLong(x) / toUnsignedLong(y));
    }

    public static int remainderUnsigned(int x, int y) {
        return (int) (toUnsignedLong(x) % toUnsignedLong(y));
    }

    public static int bitCount(int bits) {
        return Long.bitCount(toUnsignedLong(bits));
    }

    public static int numberOfLeadingZeros(int bits) {
        return Long.numberOfLeadingZeros(toUnsignedLong(bits)) - SIZE;
    }

    public static int reverse(int bits) {
        return (int) (Long.reverse(bits) >>> SIZE);
    }

    public static int reverseBytes(int bits) {
        return (int) (Long.reverseBytes(bits) >>> SIZE);
    }

    public static Integer getInteger(String property, int otherwise) {
        return getInteger(property, valueOf(otherwise));
    }

    public static Integer getInteger(String property, Integer otherwise) {
        System.doubtSettings();
        return otherwise;
    }
}
