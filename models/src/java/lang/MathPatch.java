package java.lang;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** The functions that the JVM computes natively. */
@Patch("java.lang.Math")
final class MathPatch {
    @Replace
    static double sqrt(double x) {
        return Machine.math("sqrt", x);
    }

    @Replace
    static double cbrt(double x) {
        return Machine.math("cbrt", x);
    }

    @Replace
    static double sin(double x) {
        return Machine.math("sin", x);
    }

    @Replace
    static double cos(double x) {
        return Machine.math("cos", x);
    }

    @Replace
    static double tan(double x) {
        return Machine.math("tan", x);
    }

    @Replace
    static double asin(double x) {
        return Machine.math("asin", x);
    }

    @Replace
    static double acos(double x) {
        return Machine.math("acos", x);
    }

    @Replace
    static double atan(double x) {
        return Machine.math("atan", x);
    }

    @Replace
    static double sinh(double x) {
        return Machine.math("sinh", x);
    }

    @Replace
    static double cosh(double x) {
        return Machine.math("cosh", x);
    }

    @Replace
    static double tanh(double x) {
        return Machine.math("tanh", x);
    }

    @Replace
    static double exp(double x) {
        return Machine.math("exp", x);
    }

    @Replace
    static double expm1(double x) {
        return Machine.math("expm1", x);
    }

    @Replace
    static double log(double x) {
        return Machine.math("log", x);
    }

    @Replace
    static double log10(double x) {
        return Machine.math("log10", x);
    }

    @Replace
    static double log1p(double x) {
        return Machine.math("log1p", x);
    }

    @Replace
    static double pow(double x, double y) {
        // In C, these powers of one and minus one are one.
        if (Double.isNaN(y) || Double.isInfinite(y) && Math.abs(x) == 1) {
            return Double.NaN;
        }
        return y == 0 ? 1 : Machine.math("pow", x, y);
    }

    @Replace
    static double atan2(double y, double x) {
        return Machine.math("atan2", y, x);
    }

    @Replace
    static double hypot(double x, double y) {
        return Machine.math("hypot", x, y);
    }

    @Replace("IEEEremainder")
    static double remainder(double x, double y) {
        return Machine.math("remainder", x, y);
    }
}
