package java.lang;

/** Copies characters, so that text does not reach System.arraycopy and all its kinds of array. */
final class Chars {
    private Chars() {}

    /** Copies upwards, so within one array the target must not lie above the source. */
    static void copy(char[] source, int from, char[] target, int to, int count) {
        for (int i = 0; i < count; i++) {
            target[to + i] = source[from + i];
        }
    }

    static char[] slice(char[] source, int begin, int end) {
        char[] slice = new char[end - begin];
        copy(source, begin, slice, 0, slice.length);
        return slice;
    }
}
