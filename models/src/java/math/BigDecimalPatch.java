package java.math;

import basl.model.Getter;
import basl.model.Patch;
import basl.model.Replace;

/** Does without the raw bytes of strings, a cached text and a table of huge powers. */
@Patch("java.math.BigDecimal")
final class BigDecimalPatch {
    /** Below this power of ten, a number is written with an exponent. */
    private static final int LEAST_PLAIN_EXPONENT = -6;

    private BigDecimalPatch() {}

    /** Too short to keep the static initialiser of later JDKs busy with huge powers of five. */
    @Getter("FIVE_TO_2_TO")
    static BigInteger[] powersOfFive() {
        return new BigInteger[1];
    }

    @Replace
    static BigInteger fiveToTwoToThe(int exponent) {
        return BigInteger.valueOf(5).pow(1 << exponent);
    }

    @Replace
    static BigDecimal valueOf(double value) {
        return new BigDecimal(Double.toString(value));
    }

    @Replace("toString")
    static String textOf(BigDecimal self) {
        String digits = self.unscaledValue().abs().toString();
        long exponent = digits.length() - 1L - self.scale();
        if (self.scale() >= 0 && exponent >= LEAST_PLAIN_EXPONENT) {
            return self.toPlainString();
        }
        return (self.signum() < 0 ? "-" : "") + digits.charAt(0)
                + (digits.length() > 1 ? "." : "") + digits.substring(1)
                + (exponent < 0 ? "E" : "E+") + exponent;
    }
}
