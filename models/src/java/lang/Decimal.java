package java.lang;

import basl.model.Machine;

/** The decimal digits that stand for a floating-point magnitude: d.ddd times a power of ten. */
final class Decimal {
    /** Has no leading zero, unless the number is zero, and no trailing one. */
    final String digits;
    final int exponent;

    Decimal(String digits, int exponent) {
        int end = digits.length();
        while (end > 1 && digits.charAt(end - 1) == '0') {
            end--;
        }
        this.digits = digits.substring(0, end);
        this.exponent = exponent;
    }

    /** The value must be finite. Its sign is ignored. */
    static Decimal of(double value) {
        long bits = Machine.bits(value) & Long.MAX_VALUE;
        return decode(bits, 52, Double.MIN_EXPONENT);
    }

    static Decimal of(float value) {
        return decode(Machine.bits(value) & Integer.MAX_VALUE, 23, Float.MIN_EXPONENT);
    }

    private static Decimal decode(long bits, int fractionBits, int leastExponent) {
        if (bits == 0) {
            return new Decimal("0", 0);
        }
        long hidden = 1L << fractionBits;
        int biased = (int) (bits >> fractionBits);
        long mantissa = bits % hidden + (biased == 0 ? 0 : hidden);
        int power = Math.max(biased - 1, 0) + leastExponent - fractionBits;
        boolean isWhole = power >= 0 || power > -Long.SIZE && mantissa % (1L << -power) == 0;
        if (isWhole && power <= 0) {
            return scaled(mantissa >> -power, 0);
        }
        if (isWhole && !Jdk.hasShortestDecimals() && power + fractionBits < Long.SIZE - 1) {
            return wholeInOldJdk(mantissa << power, power);
        }
        return shortest(mantissa, power, mantissa == hidden && biased > 1);
    }

    private static Decimal scaled(long number, int power) {
        String digits = Long.toString(number);
        return new Decimal(digits, digits.length() - 1 + power);
    }

    /** An old JDK drops only those digits of a long that a quarter of the last place covers. */
    private static Decimal wholeInOldJdk(long number, int power) {
        long unit = 1;
        int dropped = 0;
        while (unit * 10 <= (1L << power) / 4) {
            unit *= 10;
            dropped++;
        }
        return scaled(number / unit + (number % unit * 2 >= unit ? 1 : 0), dropped);
    }

    /** Takes digits until they tell mantissa * 2^power from its neighbours. */
    private static Decimal shortest(long mantissa, int power, boolean isCloserBelow) {
        boolean isOldJdk = !Jdk.hasShortestDecimals();
        int magnitude = power + Long.SIZE - Long.numberOfLeadingZeros(mantissa);
        // 1233 / 4096 is about log10(2). The guess is never too low.
        int exponent = (magnitude * 1233 >> 12) + 1;
        // The value is rest / unit, and the margins reach half-way to the neighbours.
        Natural unit = Natural.of(4).timesPower(2, -power).timesPower(10, exponent);
        Natural rest = Natural.of(4 * mantissa).timesPower(2, power).timesPower(10, -exponent);
        Natural quarter = Natural.of(1).timesPower(2, power).timesPower(10, -exponent);
        boolean isNarrow = isOldJdk ? (mantissa & (mantissa - 1)) == 0 : isCloserBelow;
        Natural below = quarter.times(isNarrow ? 1 : 2);
        Natural above = isOldJdk ? below : quarter.times(2);
        int reach = !isOldJdk && mantissa % 2 == 0 ? 1 : 0;
        long number = 0;
        while (true) {
            while (rest.compareTo(unit) >= 0) {
                rest = rest.minus(unit);
                number++;
            }
            boolean mayRoundDown = rest.compareTo(below) < reach;
            boolean mayRoundUp = unit.compareTo(rest.plus(above)) < reach;
            // The text has room for two digits anyway.
            if (number >= 10 && (mayRoundDown || mayRoundUp)) {
                int side = rest.times(2).compareTo(unit);
                boolean isUpNearer = side > 0 || side == 0 && number % 2 == 1;
                boolean goesUp = mayRoundUp && (!mayRoundDown || isUpNearer);
                return scaled(goesUp ? number + 1 : number, exponent);
            }
            rest = rest.times(10);
            below = below.times(10);
            above = above.times(10);
            number *= 10;
            exponent--;
        }
    }

    /** The digit that counts a power of ten. */
    char digitAt(int power) {
        int index = exponent - power;
        return index >= 0 && index < digits.length() ? digits.charAt(index) : '0';
    }

    /** Rounded, halves upwards, to a multiple of a power of ten. */
    Decimal roundedAt(int power) {
        int kept = exponent - power + 1;
        if (kept >= digits.length()) {
            return this;
        }
        long number = digitAt(power - 1) >= '5' ? 1 : 0;
        if (kept > 0) {
            number += Long.parseLong(digits.substring(0, kept));
        }
        return scaled(number, number == 0 ? 0 : power);
    }

    /** The digits with a point after that for 10^point, and so many after it. */
    String layOut(int point, int decimals) {
        StringBuilder text = new StringBuilder();
        for (int power = Math.max(exponent, point); power >= point - decimals; power--) {
            if (power == point - 1) {
                text.append('.');
            }
            text.append(digitAt(power));
        }
        return text.toString();
    }
}
