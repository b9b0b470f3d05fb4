package basl.model;

/** Boxed values, as handles and reflection pass them. */
public final class Boxes {
    private Boxes() {}

    /** The value for a variable of a type, by a cast or a widening. */
    public static Object convert(Object value, Class<?> type) {
        if (!type.isPrimitive()) {
            return type.cast(value);
        }
        Class<?> given = primitiveIn(value.getClass());
        if (given == type) {
            return value;
        }
        if (!widens(given, type)) {
            throw new ClassCastException(value.getClass().getName() + " is no " + type.getName());
        }
        Number number = value instanceof Character character ? (int) character : (Number) value;
        if (type == float.class) {
            return number.floatValue();
        }
        return type == double.class ? number.doubleValue() : fromBits(type, number.longValue());
    }

    /** Whether {@link #convert} takes a value. */
    public static boolean fits(Object value, Class<?> type) {
        if (!type.isPrimitive()) {
            return value == null || type.isInstance(value);
        }
        return value != null && widens(primitiveIn(value.getClass()), type);
    }

    /** Whether a primitive type, which may be null, is another or widens to it. */
    public static boolean widens(Class<?> from, Class<?> to) {
        return from == to || rank(from) != 0 && rank(from) < rank(to) && to != char.class;
    }

    /** The primitive type of a box, or null. */
    public static Class<?> primitiveIn(Class<?> box) {
        return box == Integer.class ? int.class
                : box == Long.class ? long.class
                : box == Boolean.class ? boolean.class
                : box == Byte.class ? byte.class
                : box == Character.class ? char.class
                : box == Short.class ? short.class
                : box == Float.class ? float.class
                : box == Double.class ? double.class : null;
    }

    /** A number widens to the types of higher rank. */
    private static int rank(Class<?> type) {
        Class<?>[] order =
            {byte.class, short.class, int.class, long.class, float.class, double.class};
        for (int i = 0; i < order.length; i++) {
            if (order[i] == (type == char.class ? short.class : type)) {
                return i + 1;
            }
        }
        return 0;
    }

    public static long bitsOf(Object box) {
        if (box instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (box instanceof Character character) {
            return character;
        }
        if (box instanceof Float number) {
            return Machine.bits(number.floatValue());
        }
        return box instanceof Double number
                ? Machine.bits(number.doubleValue()) : ((Number) box).longValue();
    }

    public static Object fromBits(Class<?> type, long bits) {
        return type == int.class ? (Object) (int) bits
                : type == long.class ? (Object) bits
                : type == boolean.class ? (Object) ((bits & 1) != 0)
                : type == byte.class ? (Object) (byte) bits
                : type == char.class ? (Object) (char) bits
                : type == short.class ? (Object) (short) bits
                : type == float.class ? (Object) Machine.bits((int) bits)
                : (Object) Machine.bits(bits);
    }
}
