package basl.model;

/** System.arraycopy, and the length of any array. */
public final class ArrayCopy {
    private ArrayCopy() {}

    public static void copy(Object source, int from, Object target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        boolean isSameKind = source instanceof Object[]
                ? target instanceof Object[] : source.getClass() == target.getClass();
        int sourceLength = lengthOf(source);
        if (!isSameKind || sourceLength < 0) {
            throw new ArrayStoreException("arraycopy: type mismatch");
        }
        if (from < 0 || to < 0 || count < 0
                || count > sourceLength - from || count > lengthOf(target) - to) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: range out of bounds");
        }
        // Within one array, no element may be overwritten before it is read.
        boolean goesDown = source == target && from < to;
        for (int done = 0; done < count; done++) {
            int i = goesDown ? count - 1 - done : done;
            move(source, from + i, target, to + i);
        }
    }

    /** Negative for what is no array. */
    public static int lengthOf(Object object) {
        if (object instanceof Object[] array) {
            return array.length;
        }
        if (object instanceof int[] array) {
            return array.length;
        }
        if (object instanceof char[] array) {
            return array.length;
        }
        if (object instanceof long[] array) {
            return array.length;
        }
        if (object instanceof byte[] array) {
            return array.length;
        }
        if (object instanceof double[] array) {
            return array.length;
        }
        if (object instanceof boolean[] array) {
            return array.length;
        }
        if (object instanceof float[] array) {
            return array.length;
        }
        if (object instanceof short[] array) {
            return array.length;
        }
        return -1;
    }

    private static void move(Object source, int from, Object target, int to) {
        if (source instanceof Object[] array) {
            ((Object[]) target)[to] = array[from];
        } else if (source instanceof int[] array) {
            ((int[]) target)[to] = array[from];
        } else if (source instanceof char[] array) {
            ((char[]) target)[to] = array[from];
        } else if (source instanceof long[] array) {
            ((long[]) target)[to] = array[from];
        } else if (source instanceof byte[] array) {
            ((byte[]) target)[to] = array[from];
        } else if (source instanceof double[] array) {
            ((double[]) target)[to] = array[from];
        } else if (source instanceof boolean[] array) {
            ((boolean[]) target)[to] = array[from];
        } else if (source instanceof float[] array) {
            ((float[]) target)[to] = array[from];
        } else {
            ((short[]) target)[to] = ((short[]) source)[from];
        }
    }
}
