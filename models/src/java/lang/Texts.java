package java.lang;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Pure;
import basl.model.Replace;

/** What concatenation is lowered to. A text that is only printed is never built in a search. */
public final class Texts {
    private Texts() {}

    @Pure
    public static String joined(String left, String right) {
        String first = left == null ? "null" : left;
        String second = right == null ? "null" : right;
        byte coder = (byte) (first.coder() | second.coder());
        byte[] both = new byte[first.length() + second.length() << coder];
        copy(second, both, copy(first, both, 0, coder), coder);
        return new String(both, coder);
    }

    /** Gives where the next text goes. */
    private static int copy(String text, byte[] target, int from, byte coder) {
        byte[] bytes = text.value();
        int stride = 1 + coder - text.coder();
        for (int i = 0; i < bytes.length; i++) {
            target[from + i * stride] = bytes[i];
        }
        return from + bytes.length * stride;
    }

    @Pure
    public static char[] characters(String text) {
        String shown = text == null ? "null" : text;
        byte[] bytes = shown.value();
        int coder = shown.coder();
        char[] all = new char[bytes.length >> coder];
        for (int i = 0; i < all.length; i++) {
            int high = coder == 0 ? 0 : bytes[2 * i + 1] << Byte.SIZE;
            all[i] = (char) (high | bytes[i << coder] & 0xFF);
        }
        return all;
    }

    public static String of(Object value) {
        return value == null ? "null" : value.toString();
    }

    @Pure
    public static String of(boolean value) {
        return String.valueOf(value);
    }

    @Pure
    public static String of(char value) {
        return String.valueOf(value);
    }

    @Pure
    public static String of(int value) {
        return String.valueOf(value);
    }

    @Pure
    public static String of(long value) {
        return String.valueOf(value);
    }

    @Pure
    public static String of(float value) {
        return value == 0 ? zero(Machine.bits(value) < 0) : String.valueOf(value);
    }

    @Pure
    public static String of(double value) {
        return value == 0 ? zero(Machine.bits(value) < 0) : String.valueOf(value);
    }

    /** JDK 17 would write to a buffer that all threads share, which a pure call must not. */
    private static String zero(boolean isNegative) {
        return isNegative ? "-0.0" : "0.0";
    }

    /** JDK 17 keeps this buffer in a thread-local, which would be a part of every state. */
    @Patch("jdk.internal.math.FloatingDecimal")
    static final class DecimalPatch {
        @Replace
        static Object getBinaryToASCIIBuffer() {
            return new BufferPatch();
        }
    }

    /** The digits of a floating-point number. */
    @Patch("jdk.internal.math.FloatingDecimal$BinaryToASCIIBuffer")
    static final class BufferPatch {}
}
