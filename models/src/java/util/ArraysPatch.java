package java.util;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** Copies arrays of objects without reflection. */
@Patch("java.util.Arrays")
final class ArraysPatch {
    private ArraysPatch() {}

    @Replace
    static Object[] copyOf(Object[] original, int length) {
        return fill(Machine.like(original, checked(length)), original, 0);
    }

    @Replace
    static Object[] copyOf(Object[] original, int length, Class<?> type) {
        return fill(type.newArray(checked(length)), original, 0);
    }

    @Replace
    static Object[] copyOfRange(Object[] original, int from, int to) {
        return fill(Machine.like(original, span(original, from, to)), original, from);
    }

    @Replace
    static Object[] copyOfRange(Object[] original, int from, int to, Class<?> type) {
        return fill(type.newArray(span(original, from, to)), original, from);
    }

    private static int checked(int length) {
        if (length < 0) {
            throw new NegativeArraySizeException(Integer.toString(length));
        }
        return length;
    }

    private static int span(Object[] original, int from, int to) {
        if (from > to) {
            throw new IllegalArgumentException(from + " > " + to);
        }
        if (from < 0 || from > original.length) {
            throw new ArrayIndexOutOfBoundsException(from);
        }
        return to - from;
    }

    private static Object[] fill(Object fresh, Object[] original, int from) {
        Object[] copy = (Object[]) fresh;
        for (int i = 0; i < original.length - from && i < copy.length; i++) {
            copy[i] = original[from + i];
        }
        return copy;
    }
}
