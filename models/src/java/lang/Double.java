package java.lang;

import basl.model.Label;
import basl.model.Machine;

/** A boxed double. */
@Label("{value}")
public final class Double extends Number implements Comparable<Double> {
    public static final double MIN_VALUE = 0x1p-1074;
    public static final double MAX_VALUE = 0x1.FFFFFFFFFFFFFp1023;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    public static final double MIN_NORMAL = 0x1p-1022;
    public static final int MAX_EXPONENT = 1023;
    public static final int MIN_EXPONENT = -1022;
    public static final double POSITIVE_INFINITY = 1.0 / 0.0;
    public static final double NEGATIVE_INFINITY = -1.0 / 0.0;
    public static final double NaN = 0.0 / 0.0;
    /** The linker answers reads of this. */
    public static final Class<Double> TYPE = null;

    private final double value;

    public Double(double value) {
        this.value = value;
    }

    public Double(String text) {
        value = parseDouble(text);
    }

    public static Double valueOf(double value) {
        return new Double(value);
    }

    public static Double valueOf(String text) {
        return valueOf(parseDouble(text));
    }

    @Override
    public int intValue() {
        return (int) value;
    }

    @Override
    public long longValue() {
        return (long) value;
    }

    @Override
    public float floatValue() {
        return (float) value;
    }

    @Override
    public double doubleValue() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Double box && compare(box.value, value) == 0;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(double value) {
        return Long.hashCode(doubleToLongBits(value));
    }

    @Override
    public int compareTo(Double other) {
        return compare(value, other.value);
    }

    public static int compare(double x, double y) {
        if (x < y || x > y) {
            return x < y ? -1 : 1;
        }
        // The bits put negative zero below zero, and NaN above everything.
        return Long.compare(doubleToLongBits(x), doubleToLongBits(y));
    }

    @Override
    public String toString() {
        return toString(value);
    }

    public static String toString(double value) {
        return FloatingText.of(value);
    }

    public static double parseDouble(String text) {
        return FloatingParser.parseDouble(text);
    }

    public static long doubleToLongBits(double value) {
        return isNaN(value) ? 0x7FF8_0000_0000_0000L : Machine.bits(value);
    }

    public static long doubleToRawLongBits(double value) {
        return Machine.bits(value);
    }

    public static double longBitsToDouble(long bits) {
        return Machine.bits(bits);
    }

    public static boolean isNaN(double value) {
        return value != value;
    }

    public boolean isNaN() {
        return isNaN(value);
    }

    public static boolean isInfinite(double value) {
        return value > MAX_VALUE || value < -MAX_VALUE;
    }

    public boolean isInfinite() {
        return isInfinite(value);
    }

    public static boolean isFinite(double value) {
        return value <= MAX_VALUE && value >= -MAX_VALUE;
    }

    public static double sum(double x, double y) {
        return x + y;
    }

    public static double max(double x, double y) {
        return Math.max(x, y);
    }

    public static double min(double x, double y) {
        return Math.min(x, y);
    }
}
