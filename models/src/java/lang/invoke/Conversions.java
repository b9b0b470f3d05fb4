package java.lang.invoke;

import basl.model.Boxes;

/** What asType does to an argument or a result. */
final class Conversions {
    private Conversions() {}

    static boolean exist(Class<?> from, Class<?> to) {
        if (from == to || from == void.class || to == void.class) {
            return true;
        }
        if (from.isPrimitive()) {
            return to.isPrimitive() ? Boxes.widens(from, to) : to.isInstance(zero(from));
        }
        return !to.isPrimitive() || from.isInstance(zero(to))
                || Boxes.widens(Boxes.primitiveIn(from), to);
    }

    static Object apply(Object value, Class<?> from, Class<?> to) {
        if (from == void.class || to == void.class) {
            return zero(to);
        }
        return from == to ? value : Boxes.convert(value, to);
    }

    static Object zero(Class<?> type) {
        return type.isPrimitive() && type != void.class ? Boxes.fromBits(type, 0) : null;
    }

    /** A copy in which some values, from a position on, have given way to others. */
    static Object[] spliced(Object[] all, int at, int dropped, Object... inserted) {
        Object[] result = new Object[all.length - dropped + inserted.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = i < at ? all[i] : i < at + inserted.length
                    ? inserted[i - at] : all[i - inserted.length + dropped];
        }
        return result;
    }
}
