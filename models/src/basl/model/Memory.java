package basl.model;

/**
 * Fields and elements by their offsets, little-endian. Where an offset is a constant, the linker
 * turns a call of a get or a put into an access of that field.
 */
public final class Memory {
    public static final int FIRST_ELEMENT = 16;
    private static final int FIRST_FIELD = 1 << 30;
    private static final int REFERENCE_BYTES = 4;

    private Memory() {}

    /** The offset of a field that a class declares. */
    public static long offsetOf(Class<?> owner, String name) {
        return FIRST_FIELD + Long.BYTES * Keys.number(Keys.nameOf(owner) + "." + name);
    }

    private static int fieldAt(long offset) {
        return (int) (offset - FIRST_FIELD) / Long.BYTES;
    }

    /** How many bytes an element of a type takes. */
    public static int sizeOf(Class<?> type) {
        if (type == byte.class || type == boolean.class) {
            return 1;
        }
        if (type == char.class || type == short.class) {
            return 2;
        }
        return type == long.class || type == double.class ? Long.BYTES : REFERENCE_BYTES;
    }

    public static Object getReference(Object base, long offset) {
        if (offset >= FIRST_FIELD) {
            return Linked.getReferenceField(fieldAt(offset), base);
        }
        return ((Object[]) base)[position(base, offset) / REFERENCE_BYTES];
    }

    public static void putReference(Object base, long offset, Object value) {
        if (offset >= FIRST_FIELD) {
            Linked.putReferenceField(fieldAt(offset), base, value);
        } else {
            ((Object[]) base)[position(base, offset) / REFERENCE_BYTES] = value;
        }
    }

    public static boolean getBoolean(Object base, long offset) {
        return read(base, offset, 1) != 0;
    }

    public static void putBoolean(Object base, long offset, boolean value) {
        write(base, offset, 1, value ? 1 : 0);
    }

    public static byte getByte(Object base, long offset) {
        return (byte) read(base, offset, 1);
    }

    public static void putByte(Object base, long offset, byte value) {
        write(base, offset, 1, value);
    }

    public static short getShort(Object base, long offset) {
        return (short) read(base, offset, 2);
    }

    public static void putShort(Object base, long offset, short value) {
        write(base, offset, 2, value);
    }

    public static char getChar(Object base, long offset) {
        return (char) read(base, offset, 2);
    }

    public static void putChar(Object base, long offset, char value) {
        write(base, offset, 2, value);
    }

    public static int getInt(Object base, long offset) {
        return (int) read(base, offset, 4);
    }

    public static void putInt(Object base, long offset, int value) {
        write(base, offset, 4, value);
    }

    public static long getLong(Object base, long offset) {
        return read(base, offset, 8);
    }

    public static void putLong(Object base, long offset, long value) {
        write(base, offset, 8, value);
    }

    public static float getFloat(Object base, long offset) {
        return Machine.bits((int) read(base, offset, 4));
    }

    public static void putFloat(Object base, long offset, float value) {
        write(base, offset, 4, Machine.bits(value));
    }

    public static double getDouble(Object base, long offset) {
        return Machine.bits(read(base, offset, 8));
    }

    public static void putDouble(Object base, long offset, double value) {
        write(base, offset, 8, Machine.bits(value));
    }

    private static int position(Object base, long offset) {
        if (base == null || offset < FIRST_ELEMENT) {
            Machine.unsupported("memory outside the heap");
        }
        return (int) offset - FIRST_ELEMENT;
    }

    /** So many bytes, of which only those count. */
    public static long read(Object base, long offset, int size) {
        if (offset >= FIRST_FIELD) {
            return Linked.getNumberField(fieldAt(offset), base);
        }
        int position = position(base, offset);
        int scale = sizeOf(base.getClass().getComponentType());
        if (scale == size && position % scale == 0) {
            return element(base, position / scale);
        }
        long bits = 0;
        for (int at = position + size - 1; at >= position; at--) {
            bits = bits << Byte.SIZE | element(base, at / scale) >> at % scale * Byte.SIZE & 0xFF;
        }
        return bits;
    }

    public static void write(Object base, long offset, int size, long bits) {
        if (offset >= FIRST_FIELD) {
            Linked.putNumberField(fieldAt(offset), base, bits);
            return;
        }
        int position = position(base, offset);
        int scale = sizeOf(base.getClass().getComponentType());
        if (scale == size && position % scale == 0) {
            setElement(base, position / scale, bits);
            return;
        }
        for (int i = 0; i < size; i++) {
            int index = (position + i) / scale;
            int shift = (position + i) % scale * Byte.SIZE;
            long others = scale == 1 ? 0 : element(base, index) & ~(0xFFL << shift);
            setElement(base, index, others | (bits >> i * Byte.SIZE & 0xFF) << shift);
        }
    }

    private static long element(Object array, int index) {
        if (array instanceof byte[] elements) {
            return elements[index];
        }
        if (array instanceof int[] elements) {
            return elements[index];
        }
        if (array instanceof long[] elements) {
            return elements[index];
        }
        if (array instanceof char[] elements) {
            return elements[index];
        }
        if (array instanceof short[] elements) {
            return elements[index];
        }
        if (array instanceof boolean[] elements) {
            return elements[index] ? 1 : 0;
        }
        if (array instanceof float[] elements) {
            return Machine.bits(elements[index]);
        }
        return Machine.bits(((double[]) array)[index]);
    }

    private static void setElement(Object array, int index, long bits) {
        if (array instanceof byte[] elements) {
            elements[index] = (byte) bits;
        } else if (array instanceof int[] elements) {
            elements[index] = (int) bits;
        } else if (array instanceof long[] elements) {
            elements[index] = bits;
        } else if (array instanceof char[] elements) {
            elements[index] = (char) bits;
        } else if (array instanceof short[] elements) {
            elements[index] = (short) bits;
        } else if (array instanceof boolean[] elements) {
            elements[index] = bits != 0;
        } else if (array instanceof float[] elements) {
            elements[index] = Machine.bits((int) bits);
        } else {
            ((double[]) array)[index] = Machine.bits(bits);
        }
    }
}
