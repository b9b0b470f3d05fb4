package java.lang.invoke;

import basl.model.Memory;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;
import jdk.internal.reflect.CallerSensitive;
import jdk.internal.reflect.Reflection;

/** Where handles come from. */
public final class MethodHandles {
    private MethodHandles() {}

    @CallerSensitive
    public static Lookup lookup() {
        return new Lookup(Reflection.getCallerClass());
    }

    public static Lookup privateLookupIn(Class<?> type, Lookup caller) {
        return new Lookup(type);
    }

    public static VarHandle arrayElementVarHandle(Class<?> arrayType) {
        if (!arrayType.isArray()) {
            throw new IllegalArgumentException("not an array: " + arrayType);
        }
        return new VarHandle(arrayType, arrayType.getComponentType(), 0, 0, false);
    }

    public static VarHandle byteArrayViewVarHandle(Class<?> viewType, ByteOrder order) {
        boolean isSwapped = order == ByteOrder.BIG_ENDIAN;
        return new VarHandle(byte[].class, viewType.getComponentType(), 0, 0, isSwapped);
    }

    /** Finds members on behalf of a class. */
    public static final class Lookup {
        private final Class<?> lookupClass;

        Lookup(Class<?> lookupClass) {
            this.lookupClass = lookupClass;
        }

        public Class<?> lookupClass() {
            return lookupClass;
        }

        public Class<?> ensureInitialized(Class<?> type) {
            ClassPatch.of(type).initialise();
            return type;
        }

        public VarHandle findVarHandle(Class<?> holder, String name, Class<?> type) {
            return new VarHandle(holder, type, Memory.offsetOf(holder, name), 0, false);
        }

        public VarHandle findStaticVarHandle(Class<?> holder, String name, Class<?> type) {
            long offset = Memory.offsetOf(holder, name);
            return new VarHandle(holder, type, offset, Modifier.STATIC, false);
        }
    }
}
