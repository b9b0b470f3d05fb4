package java.math;

import basl.model.Patch;
import basl.model.Replace;

/** Converts to and from text without the raw bytes of strings, and without caching the text. */
@Patch("java.math.BigDecimal")
final class BigDecimalPatch {
    /** Below this power of ten, a number is written with an exponent. */
    private static final int LEAST_PLAIN_EXPONENT = -6;

    private BigDecimalPatch() {}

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
