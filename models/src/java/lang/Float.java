package java.lang;

import basl.model.Label;
import basl.model.Machine;

/** A boxed float. */
@Label("{value}")
public final class Float extends Number implements Comparable<Float> {
    public static final float MIN_VALUE = 0x1p-149f;
    public static final float MAX_VALUE = 0x1.FFFFFEp127f;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    public static final float MIN_NORMAL = 0x1p-126f;
    public static final int MAX_EXPONENT = 127;
    public static final int MIN_EXPONENT = -126;
    public static final float POSITIVE_INFINITY = 1.0f / 0.0f;
    public static final float NEGATIVE_INFINITY = -1.0f / 0.0f;
    public static final float NaN = 0.0f / 0.0f;
    /** The linker answers reads of this. */
    public static final Class<Float> TYPE = null;

    private final float value;

    public Float(float value) {
        this.value = value;
    }

    public Float(String text) {
        value = parseFloat(text);
    }

    public static Float valueOf(float value) {
        return new Float(value);
    }

    public static Float valueOf(String text) {
        return valueOf(parseFloat(text));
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
        return value;
    }

    @Override
    public double doubleValue() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Float box && compare(box.value, value) == 0;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(float value) {
        return floatToIntBits(value);
    }

    @Override
    public int compareTo(Float other) {
        return compare(value, other.value);
    }

    public static int compare(float x, float y) {
        if (x < y || x > y) {
            return x < y ? -1 : 1;
        }
        // The bits put negative zero below zero, and NaN above everything.
        return Integer.compare(floatToIntBits(x), floatToIntBits(y));
    }

    @Override
    public String toString() {
        return toString(value);
    }

    public static String toString(float value) {
        return FloatingText.of(value);
    }

    public static float parseFloat(String text) {
        return FloatingParser.parseFloat(text);
    }

    public static int floatToIntBits(float value) {
        return isNaN(value) ? 0x7FC0_0000 : Machine.bits(value);
    }

    public static int floatToRawIntBits(float value) {
        return Machine.bits(value);
    }

    public static float intBitsToFloat(int bits) {
        return Machine.bits(bits);
    }

    public static boolean isNaN(float value) {
        return value != value;
    }

    public boolean isNaN() {
        return isNaN(value);
    }

    public static boolean isInfinite(float value) {
        return value > MAX_VALUE || value < -MAX_VALUE;
    }

    public boolean isInfinite() {
        return isInfinite(value);
    }

    public static boolean isFinite(float value) {
        return value <= MAX_VALUE && value >= -MAX_VALUE;
    }

    public static float sum(float x, float y) {
        return x + y;
    }

    public static float max(float x, float y) {
        return Math.max(x, y);
    }

    public static float min(float x, float y) {
        return Math.min(x, y);
    }
}
