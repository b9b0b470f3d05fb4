package java.lang.reflect;

import basl.model.ArrayCopy;
import basl.model.Boxes;
import basl.model.Linked;
import basl.model.Memory;
import basl.model.Patch;
import basl.model.Replace;

/** Arrays of a class that is known only when the program runs. */
@Patch("java.lang.reflect.Array")
final class ArrayPatch {
    private static final int MOST_DIMENSIONS = 255;

    @Replace
    static Object newArray(Class<?> component, int length) {
        if (component == void.class) {
            throw new IllegalArgumentException();
        }
        return Linked.newArray(ClassPatch.of(component).number, length);
    }

    @Replace
    static Object multiNewArray(Class<?> component, int[] lengths) {
        if (lengths.length == 0 || lengths.length > MOST_DIMENSIONS) {
            throw new IllegalArgumentException("Wrong number of dimensions");
        }
        for (int length : lengths) {
            if (length < 0) {
                throw new NegativeArraySizeException(String.valueOf(length));
            }
        }
        Class<?> element = component;
        for (int i = 1; i < lengths.length; i++) {
            element = newArray(element, 0).getClass();
        }
        return nested(element, lengths, 0);
    }

    private static Object nested(Class<?> element, int[] lengths, int depth) {
        Object array = newArray(element, lengths[depth]);
        for (int i = 0; depth + 1 < lengths.length && i < lengths[depth]; i++) {
            ((Object[]) array)[i] = nested(element.getComponentType(), lengths, depth + 1);
        }
        return array;
    }

    @Replace
    static int getLength(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return ArrayCopy.lengthOf(array);
    }

    private static long offsetIn(Object array, int index) {
        if (getLength(array) <= index || index < 0) {
            throw new ArrayIndexOutOfBoundsException();
        }
        int scale = Memory.sizeOf(array.getClass().getComponentType());
        return Memory.FIRST_ELEMENT + (long) index * scale;
    }

    @Replace
    static Object get(Object array, int index) {
        long offset = offsetIn(array, index);
        Class<?> type = array.getClass().getComponentType();
        return type.isPrimitive()
                ? fresh(Boxes.fromBits(type, Memory.read(array, offset, Memory.sizeOf(type))))
                : ((Object[]) array)[index];
    }

    /** HotSpot takes no box from a cache here. */
    private static Object fresh(Object box) {
        return Linked.copy(ClassPatch.of(box.getClass()).number, box);
    }

    @Replace
    static void set(Object array, int index, Object value) {
        long offset = offsetIn(array, index);
        Class<?> type = array.getClass().getComponentType();
        Object fitted = Caller.fit(value, type);
        if (type.isPrimitive()) {
            Memory.write(array, offset, Memory.sizeOf(type), Boxes.bitsOf(fitted));
        } else {
            ((Object[]) array)[index] = fitted;
        }
    }

    private static Object ofPrimitives(Object array) {
        if (array instanceof Object[]) {
            throw new IllegalArgumentException("Argument is not an array of primitive type");
        }
        return array;
    }

    @Replace
    static boolean getBoolean(Object array, int index) {
        return (Boolean) Caller.fit(get(ofPrimitives(array), index), boolean.class);
    }

    @Replace
    static void setBoolean(Object array, int index, boolean value) {
        set(ofPrimitives(array), index, value);
    }

    @Replace
    static byte getByte(Object array, int index) {
        return (Byte) Caller.fit(get(ofPrimitives(array), index), byte.class);
    }

    @Replace
    static void setByte(Object array, int index, byte value) {
        set(ofPrimitives(array), index, value);
    }

    @Replace
    static char getChar(Object array, int index) {
        return (Character) Caller.fit(get(ofPrimitives(array), index), char.class);
    }

    @Replace
    static void setChar(Object array, int index, char value) {
        set(ofPrimitives(array), index, value);
    }

    @Replace
    static short getShort(Object array, int index) {
        return (Short) Caller.fit(get(ofPrimitives(array), index), short.class);
    }

    @Replace
    static void setShort(Object array, int index, short value) {
        set(ofPrimitives(array), index, value);
    }

    @Replace
    static int getInt(Object array, int index) {
        return (Integer) Caller.fit(get(ofPrimitives(array), index), int.class);
    }

    @Replace
    static void setInt(Object array, int index, int value) {
        set(ofPrimitives(array), index, value);
    }

    @Replace
    static long getLong(Object array, int index) {
        return (Long) Caller.fit(get(ofPrimitives(array), index), long.class);
    }

    @Replace
    static void setLong(Object array, int index, long value) {
        set(ofPrimitives(array), index, value);
    }

    @Replace
    static float getFloat(Object array, int index) {
        return (Float) Caller.fit(get(ofPrimitives(array), index), float.class);
    }

    @Replace
    static void setFloat(Object array, int index, float value) {
        set(ofPrimitives(array), index, value);
    }

    @Replace
    static double getDouble(Object array, int index) {
        return (Double) Caller.fit(get(ofPrimitives(array), index), double.class);
    }

    @Replace
    static void setDouble(Object array, int index, double value) {
        set(ofPrimitives(array), index, value);
    }
}
