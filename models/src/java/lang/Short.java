package java.lang;

import basl.model.Label;
import basl.model.Machine;

/** A boxed short. */
@Label("{value}")
public final class Short extends Number implements Comparable<Short> {
    public static final short MIN_VALUE = -32768;
    public static final short MAX_VALUE = 32767;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    /** The linker answers reads of this. */
    public static final Class<Short> TYPE = null;

    private final short value;

    public Short(short value) {
        this.value = value;
    }

    public Short(String text) {
        value = parseShort(text);
    }

    public static Short valueOf(short value) {
        if (value >= Byte.MIN_VALUE && value <= Byte.MAX_VALUE) {
            return (Short) Machine.intern(value);
        }
        return new Short(value);
    }

    public static Short valueOf(String text) {
        return valueOf(parseShort(text));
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
        return other instanceof Short box && box.value == value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(short value) {
        return value;
    }

    @Override
    public int compareTo(Short other) {
        return compare(value, other.value);
    }

    public static int compare(short x, short y) {
        return x - y;
    }

    @Override
    public String toString() {
        return toString(value);
    }

    public static String toString(short value) {
        return String.valueOf(value);
    }

    public static Short valueOf(String text, int radix) {
        return valueOf(parseShort(text, radix));
    }

    public static short parseShort(String text) {
        return parseShort(text, 10);
    }

    public static short parseShort(String text, int radix) {
        return (short) Numerals.parseNarrow(text, radix, MIN_VALUE, MAX_VALUE);
    }

    public static int toUnsignedInt(short value) {
        return value & 0xFFFF;
    }

    public static long toUnsignedLong(short value) {
        return toUnsignedInt(value);
    }

    public static int compareUnsigned(short x, short y) {
        return toUnsignedInt(x) - toUnsignedInt(y);
    }
}
