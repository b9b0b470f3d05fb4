package java.lang;

import basl.model.Machine;

/** Reads a float or a double, correctly rounded. */
final class FloatingParser {
    /** Beyond this power of ten, every number is zero or infinite. */
    private static final int FAR_EXPONENT = 400;
    private static final int EXPONENT_CEILING = 100_000_000;

    private final String text;
    private int at;
    private Natural digits = Natural.of(0);
    private int exponent;

    private FloatingParser(String text) {
        this.text = text.trim();
    }

    static double parseDouble(String text) {
        return new FloatingParser(text).parse(53, -1074);
    }

    static float parseFloat(String text) {
        return (float) new FloatingParser(text).parse(24, -149);
    }

    private boolean takes(String choices) {
        boolean isThere = at < text.length() && choices.indexOf(text.charAt(at)) >= 0;
        at += isThere ? 1 : 0;
        return isThere;
    }

    private int takeSign() {
        return takes("+-") && text.charAt(at - 1) == '-' ? -1 : 1;
    }

    private int takeDigits() {
        int begin = at;
        while (takes("0123456789")) {
            digits = digits.times(10).plus(Natural.of(text.charAt(at - 1) - '0'));
        }
        return at - begin;
    }

    private void require(boolean isValid) {
        if (!isValid) {
            throw new NumberFormatException(
                    text.isEmpty() ? "empty String" : "For input string: \"" + text + "\"");
        }
    }

    private double parse(int precision, int leastPower) {
        int sign = takeSign();
        String unsigned = text.substring(at);
        if (unsigned.equals("NaN")) {
            return Double.NaN;
        }
        if (unsigned.equals("Infinity")) {
            return sign * Double.POSITIVE_INFINITY;
        }
        if (unsigned.startsWith("0x") || unsigned.startsWith("0X")) {
            Machine.unsupported("parsing a hexadecimal floating-point number");
        }
        int whole = takeDigits();
        if (takes(".")) {
            exponent = -takeDigits();
            if (takes(".")) {
                throw new NumberFormatException("multiple points");
            }
        }
        require(whole > 0 || exponent < 0);
        if (takes("eE")) {
            takeExponent();
        }
        takes("fFdD");
        require(at == text.length());
        return sign * nearest(precision, leastPower);
    }

    private void takeExponent() {
        int sign = takeSign();
        int begin = at;
        int size = 0;
        while (takes("0123456789")) {
            size = Math.min(size * 10 + text.charAt(at - 1) - '0', EXPONENT_CEILING);
        }
        require(at > begin);
        exponent += sign * size;
    }

    private double nearest(int precision, int leastPower) {
        if (digits.bitLength() == 0 || exponent + text.length() < -FAR_EXPONENT) {
            return 0;
        }
        if (exponent > FAR_EXPONENT) {
            return Double.POSITIVE_INFINITY;
        }
        Natural rest = digits.timesPower(10, exponent);
        Natural unit = Natural.of(1).timesPower(10, -exponent);
        // Long division, from a bit that is high enough down to the last that fits.
        int power = Math.max(rest.bitLength() - unit.bitLength() + 1, leastPower + 1);
        rest = rest.timesPower(2, -power);
        unit = unit.timesPower(2, power);
        long mantissa = 0;
        while (power > leastPower && mantissa < 1L << (precision - 1)) {
            rest = rest.times(2);
            mantissa *= 2;
            power--;
            if (rest.compareTo(unit) >= 0) {
                rest = rest.minus(unit);
                mantissa++;
            }
        }
        int side = rest.times(2).compareTo(unit);
        double value = mantissa + (side > 0 || side == 0 && mantissa % 2 == 1 ? 1 : 0);
        for (int i = Math.abs(power); i > 0; i--) {
            value *= power > 0 ? 2 : 0.5;
        }
        return value;
    }
}
