package java.util.zip;

import basl.model.Patch;
import basl.model.Replace;

/** The checksum of zlib, which time zones use. */
@Patch("java.util.zip.CRC32")
final class ChecksumPatch {
    private static final int POLYNOMIAL = 0xEDB8_8320;

    @Replace("<clinit>")
    static void initialise() {}

    @Replace
    static int update(int sum, int value) {
        int rest = ~sum ^ value & 0xFF;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            rest = rest >>> 1 ^ POLYNOMIAL & -(rest & 1);
        }
        return ~rest;
    }

    @Replace
    static int updateBytes0(int before, byte[] bytes, int from, int count) {
        int sum = before;
        for (int i = 0; i < count; i++) {
            sum = update(sum, bytes[from + i]);
        }
        return sum;
    }
}
