package java.lang;

import basl.model.Getter;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import java.io.Serializable;

/** A boxed boolean. */
@Label("{value}")
public final class Boolean implements Serializable, Comparable<Boolean> {
    /** These two are read through the patch below. */
    public static final Boolean TRUE = null;
    public static final Boolean FALSE = null;
    /** The linker answers reads of this. */
    public static final Class<Boolean> TYPE = null;

    private final boolean value;

    @Patch("java.lang.Boolean")
    static final class ConstantsPatch {
        private ConstantsPatch() {}

        @Getter("TRUE")
        static Boolean yes() {
            return valueOf(true);
        }

        @Getter("FALSE")
        static Boolean no() {
            return valueOf(false);
        }
    }

    public Boolean(boolean value) {
        this.value = value;
    }

    public Boolean(String text) {
        value = parseBoolean(text);
    }

    public static Boolean valueOf(boolean value) {
        return (Boolean) Machine.intern(value ? 1 : 0);
    }

    public static Boolean valueOf(String text) {
        return valueOf(parseBoolean(text));
    }

    public boolean booleanValue() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Boolean box && box.value == value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(boolean value) {
        return value ? 1231 : 1237;
    }

    @Override
    public int compareTo(Boolean other) {
        return compare(value, other.value);
    }

    public static int compare(boolean x, boolean y) {
        return x == y ? 0 : x ? 1 : -1;
    }

    @Override
    public String toString() {
        return toString(value);
    }

    public static String toString(boolean value) {
        return String.valueOf(value);
    }

    public static boolean parseBoolean(String text) {
        return "true".equalsIgnoreCase(text);
    }

    public static boolean logicalAnd(boolean x, boolean y) {
        return x && y;
    }

    public static boolean logicalOr(boolean x, boolean y) {
        return x || y;
    }

    public static boolean logicalXor(boolean x, boolean y) {
        return x ^ y;
    }

    public static boolean getBoolean(String property) {
        System.doubtSettings();
        return false;
    }
}
