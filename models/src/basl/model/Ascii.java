package basl.model;

/** The only text that is encoded or decoded, since every modelled charset agrees on it. */
public final class Ascii {
    private Ascii() {}

    /** A character as a byte, or a byte as it is. */
    public static byte code(int code) {
        if (code < 0 || code > Byte.MAX_VALUE) {
            Machine.unsupported("encoding or decoding text that is not ASCII");
        }
        return (byte) code;
    }
}
