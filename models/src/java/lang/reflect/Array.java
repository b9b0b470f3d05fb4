package java.lang.reflect;

import basl.model.ArrayCopy;
import java.util.Objects;

/** Makes and measures arrays whose type is known only at run time. */
public final class Array {
    private Array() {}

    public static Object newInstance(Class<?> component, int length) {
        if (length < 0) {
            throw new NegativeArraySizeException(Integer.toString(length));
        }
        return component.newArrayOf(length);
    }

    public static int getLength(Object array) {
        int length = ArrayCopy.lengthOf(Objects.requireNonNull(array));
        if (length < 0) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return length;
    }
}
