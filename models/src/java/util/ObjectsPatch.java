package java.util;

import basl.model.Patch;
import basl.model.Replace;

/** Checks indices without reaching String.format. */
@Patch("java.util.Objects")
final class ObjectsPatch {
    private ObjectsPatch() {}

    @Replace
    static int checkIndex(int index, int length) {
        if (index < 0 || index >= length) {
            throw outside("Index " + index, length);
        }
        return index;
    }

    @Replace
    static int checkFromToIndex(int from, int to, int length) {
        if (from < 0 || from > to || to > length) {
            throw outside("Range [" + from + ", " + to + ")", length);
        }
        return from;
    }

    @Replace
    static int checkFromIndexSize(int from, int size, int length) {
        if (from < 0 || size < 0 || (long) from + size > length) {
            throw outside("Range [" + from + ", " + from + " + " + size + ")", length);
        }
        return from;
    }

    private static RuntimeException outside(String what, int length) {
        return new IndexOutOfBoundsException(what + " out of bounds for length " + length);
    }
}
