package java.util;

/**
 * Sorts arrays of primitives, under the name by which Arrays calls for it. Equal primitives cannot
 * be told apart, so any algorithm gives the JDK's result, and a small one keeps the model small.
 */
final class DualPivotQuicksort {
    private DualPivotQuicksort() {}

    /** Shell sort. */
    static void sort(long[] array, int parallelism, int begin, int end) {
        for (int gap = (end - begin) / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
            for (int i = begin + gap; i < end; i++) {
                long moved = array[i];
                int at = i;
                while (at - gap >= begin && array[at - gap] > moved) {
                    array[at] = array[at - gap];
                    at -= gap;
                }
                array[at] = moved;
            }
        }
    }

    static void sort(int[] array, int parallelism, int begin, int end) {
        long[] keys = new long[end - begin];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = array[begin + i];
        }
        sort(keys, 0, 0, keys.length);
        for (int i = 0; i < keys.length; i++) {
            array[begin + i] = (int) keys[i];
        }
    }

    static void sort(short[] array, int begin, int end) {
        long[] keys = new long[end - begin];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = array[begin + i];
        }
        sort(keys, 0, 0, keys.length);
        for (int i = 0; i < keys.length; i++) {
            array[begin + i] = (short) keys[i];
        }
    }

    static void sort(char[] array, int begin, int end) {
        long[] keys = new long[end - begin];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = array[begin + i];
        }
        sort(keys, 0, 0, keys.length);
        for (int i = 0; i < keys.length; i++) {
            array[begin + i] = (char) keys[i];
        }
    }

    static void sort(byte[] array, int begin, int end) {
        long[] keys = new long[end - begin];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = array[begin + i];
        }
        sort(keys, 0, 0, keys.length);
        for (int i = 0; i < keys.length; i++) {
            array[begin + i] = (byte) keys[i];
        }
    }

    static void sort(double[] array, int parallelism, int begin, int end) {
        long[] keys = new long[end - begin];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = flipNegative(Double.doubleToLongBits(array[begin + i]));
        }
        sort(keys, 0, 0, keys.length);
        for (int i = 0; i < keys.length; i++) {
            array[begin + i] = Double.longBitsToDouble(flipNegative(keys[i]));
        }
    }

    static void sort(float[] array, int parallelism, int begin, int end) {
        long[] keys = new long[end - begin];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = flipNegative(Double.doubleToLongBits(array[begin + i]));
        }
        sort(keys, 0, 0, keys.length);
        for (int i = 0; i < keys.length; i++) {
            array[begin + i] = (float) Double.longBitsToDouble(flipNegative(keys[i]));
        }
    }

    /** Turns the bits of a double into a long of the same rank, and back. */
    private static long flipNegative(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }
}
