package java.lang;

import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** The bits of floating-point numbers, and how a trace shows a box or a constant of an enum. */
@Label("{value}")
@Patch({"java.lang.Float", "java.lang.Double", "java.lang.Boolean", "java.lang.Byte",
    "java.lang.Character", "java.lang.Integer", "java.lang.Long", "java.lang.Short"})
final class NumbersPatch {
    @Replace
    static int floatToRawIntBits(float value) {
        return Machine.bits(value);
    }

    @Replace
    static float intBitsToFloat(int value) {
        return Machine.bits(value);
    }

    @Replace
    static long doubleToRawLongBits(double value) {
        return Machine.bits(value);
    }

    @Replace
    static double longBitsToDouble(long value) {
        return Machine.bits(value);
    }

    /** From JDK 21 on an enum keeps its hash code, and so would keep a stand-in. */
    @Label("{name}")
    @Patch("java.lang.Enum")
    static final class EnumPatch {
        @Replace("hashCode")
        static int hash(Object self) {
            return System.identityHashCode(self);
        }
    }
}
