package java.lang;

import basl.model.Patch;
import basl.model.Replace;

/** Only what has one right answer: the other functions must agree with fdlibm in every bit. */
@Patch("java.lang.StrictMath")
final class StrictMathPatch {
    @Replace
    static double sqrt(double x) {
        return Math.sqrt(x);
    }

    @Replace("IEEEremainder")
    static double remainder(double x, double y) {
        return Math.IEEEremainder(x, y);
    }
}
