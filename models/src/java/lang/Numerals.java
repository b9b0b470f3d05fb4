package java.lang;

/** Integers as text, and back. */
final class Numerals {
    private Numerals() {}

    static int orDecimal(int radix) {
        return radix < Character.MIN_RADIX || radix > Character.MAX_RADIX ? 10 : radix;
    }

    static char symbol(int digit) {
        return (char) (digit < 10 ? '0' + digit : 'a' + digit - 10);
    }

    static String signed(long value, int radix) {
        int first = value < 0 ? 1 : 0;
        int length = first + 1;
        for (long rest = value / radix; rest != 0; rest /= radix) {
            length++;
        }
        char[] text = new char[length];
        text[0] = '-';
        long rest = value;
        for (int i = length - 1; i >= first; i--) {
            int digit = (int) (rest % radix);
            text[i] = symbol(digit < 0 ? -digit : digit);
            rest /= radix;
        }
        return new String(text, true);
    }

    static String unsigned(long value, int radix) {
        if (value >= 0) {
            return signed(value, radix);
        }
        long leading = Long.divideUnsigned(value, radix);
        return signed(leading, radix) + symbol((int) (value - leading * radix));
    }

    static long parse(String text, int radix, long least, long greatest) {
        if (text == null) {
            throw new NumberFormatException("Cannot parse null string");
        }
        if (radix != orDecimal(radix)) {
            throw new NumberFormatException("radix " + radix + (radix < Character.MIN_RADIX
                    ? " less than Character.MIN_RADIX" : " greater than Character.MAX_RADIX"));
        }
        char[] symbols = text.value;
        boolean isSigned = symbols.length > 1 && (symbols[0] == '-' || symbols[0] == '+');
        boolean isNegative = isSigned && symbols[0] == '-';
        // Counting downwards leaves room for the least value, which has no opposite.
        long floor = isNegative ? least : -greatest;
        long negated = 0;
        boolean isValid = symbols.length > 0;
        for (int i = isSigned ? 1 : 0; isValid && i < symbols.length; i++) {
            int digit = Character.digit(symbols[i], radix);
            isValid = digit >= 0 && negated >= (floor + digit) / radix;
            negated = negated * radix - digit;
        }
        if (!isValid) {
            throw new NumberFormatException("For input string: \"" + text + "\""
                    + (radix == 10 ? "" : " under radix " + radix));
        }
        return isNegative ? negated : -negated;
    }

    static int parseNarrow(String text, int radix, int least, int greatest) {
        int value = Integer.parseInt(text, radix);
        if (value < least || value > greatest) {
            throw new NumberFormatException(
                    "Value out of range. Value:\"" + text + "\" Radix:" + radix);
        }
        return value;
    }
}
