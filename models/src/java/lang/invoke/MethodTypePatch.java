package java.lang.invoke;

import basl.model.Atomic;
import basl.model.Getter;
import basl.model.Patch;
import basl.model.Replace;
import java.util.Objects;

/** Equal types are one object. The JDK finds it in a weak table, by identity hash codes. */
@Patch("java.lang.invoke.MethodType")
final class MethodTypePatch {
    private Class<?>[] ptypes;

    MethodTypePatch(Class<?> result, Class<?>[] parameters) {}

    @Replace("<clinit>")
    static void initialise() {}

    @Getter("NO_PTYPES")
    static Class<?>[] noTypes() {
        return new Class<?>[0];
    }

    /** A cache, which has no room. */
    @Getter
    static MethodType[] objectOnlyTypes() {
        return new MethodType[0];
    }

    @Replace
    static Object makeImpl(Class<?> result, Class<?>[] parameters, boolean isTrusted) {
        Objects.requireNonNull(result);
        MethodTypePatch type = new MethodTypePatch(result, parameters.clone());
        for (Class<?> parameter : type.ptypes) {
            if (Objects.requireNonNull(parameter) == void.class) {
                throw new IllegalArgumentException("parameter type cannot be void");
            }
        }
        return Pool.intern(type);
    }

    /** The JDK asks these of a form, which is for its compiler of handles and is not made. */
    @Replace
    static MethodType erase(MethodType self) {
        Class<?>[] all = self.parameterArray();
        for (int i = 0; i < all.length; i++) {
            all[i] = erased(all[i]);
        }
        return MethodType.methodType(erased(self.returnType()), all);
    }

    @Replace
    static boolean hasPrimitives(MethodType self) {
        return self.erase() != self.generic();
    }

    @Replace
    int parameterSlotCount() {
        int count = 0;
        for (Class<?> type : ptypes) {
            count += type == long.class || type == double.class ? 2 : 1;
        }
        return count;
    }

    private static Class<?> erased(Class<?> type) {
        return type.isPrimitive() ? type : Object.class;
    }

    /** The types that have been made, as a list. */
    private record Pool(MethodTypePatch type, Pool next) {
        private static volatile Pool first;

        @Atomic
        static Object intern(MethodTypePatch type) {
            for (Pool entry = first; entry != null; entry = entry.next) {
                if (entry.type.equals(type)) {
                    return entry.type;
                }
            }
            first = new Pool(type, first);
            return type;
        }
    }
}
