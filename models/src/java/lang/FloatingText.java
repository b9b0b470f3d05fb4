package java.lang;

import basl.model.Machine;

/** The text of a float or a double. */
final class FloatingText {
    private FloatingText() {}

    static String of(double value) {
        return Double.isFinite(value) ? finite(Decimal.of(value), value) : special(value);
    }

    static String of(float value) {
        return Float.isFinite(value) ? finite(Decimal.of(value), value) : special(value);
    }

    private static String special(double value) {
        return value > 0 ? "Infinity" : value < 0 ? "-Infinity" : "NaN";
    }

    private static String finite(Decimal decimal, double value) {
        boolean isPlain = decimal.exponent >= -3 && decimal.exponent < 7;
        int point = isPlain ? 0 : decimal.exponent;
        int decimals = Math.max(1, decimal.digits.length() - 1 - decimal.exponent + point);
        return (Machine.bits(value) < 0 ? "-" : "") + decimal.layOut(point, decimals)
                + (isPlain ? "" : "E" + point);
    }
}
