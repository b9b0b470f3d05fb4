package java.lang.invoke;

import basl.model.Descriptors;
import basl.model.Linked;
import basl.model.Memory;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Members;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Resolves members as the virtual machine does, and makes their handles without any checks. */
final class Targets {
    private Targets() {}

    /** Null if there is none. */
    static Field field(Class<?> owner, String name, Class<?> type) {
        if (owner == null) {
            return null;
        }
        for (Field field : Members.fields(owner, false, name)) {
            if (field.getType() == type) {
                return field;
            }
        }
        for (Class<?> parent : owner.getInterfaces()) {
            Field found = field(parent, name, type);
            if (found != null) {
                return found;
            }
        }
        return field(owner.getSuperclass(), name, type);
    }

    /** Null if there is none. */
    static Method method(Class<?> owner, String name, MethodType type) {
        Method found = null;
        for (Class<?> at = owner; found == null && at != null; at = at.getSuperclass()) {
            found = declared(at, name, type);
        }
        if (found == null && owner.isInterface()) {
            found = declared(Object.class, name, type);
        }
        for (Class<?> at = owner; found == null && at != null; at = at.getSuperclass()) {
            for (Class<?> parent : at.getInterfaces()) {
                Method other = method(parent, name, type);
                int hidden = Modifier.STATIC | Modifier.PRIVATE;
                found = other != null && (other.getModifiers() & hidden) == 0 ? other : found;
            }
        }
        return found;
    }

    private static Method declared(Class<?> owner, String name, MethodType type) {
        for (Method method : Members.methods(owner, false, name)) {
            if (method.getReturnType() == type.returnType()
                    && Arrays.equals(method.getParameterTypes(), type.ptypes())) {
                return method;
            }
        }
        return null;
    }

    /** The search for the method starts at a class. A static method has no receiver. */
    static MethodHandle call(String how, Class<?> start, Method method, Class<?> receiver) {
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        String descriptor = Descriptors.of(type.returnType(), type.ptypes());
        int key = Descriptors.call(how, start, method.getName(), descriptor);
        MethodType full = how.equals("static") ? type : type.insertParameterTypes(0, receiver);
        return new MethodHandle(full, arguments -> Linked.invoke(key, arguments))
                .withVarargs(method.isVarArgs());
    }

    static MethodHandle construction(Constructor<?> constructor) {
        Class<?> owner = constructor.getDeclaringClass();
        Class<?>[] types = constructor.getParameterTypes();
        int key = Descriptors.call("special", owner, "<init>", Descriptors.of(void.class, types));
        return new MethodHandle(MethodType.methodType(owner, types), arguments -> {
            if (Modifier.isAbstract(owner.getModifiers())) {
                throw new InstantiationException(owner.getName());
            }
            Object made = Linked.allocate(ClassPatch.of(owner).number);
            Linked.invoke(key, Conversions.spliced(arguments, 0, 0, made));
            return made;
        }).withVarargs(constructor.isVarArgs());
    }

    static VarHandle variable(Class<?> receiver, Field field, int modifiers) {
        Class<?> owner = field.getDeclaringClass();
        return new VarHandle(Modifier.isStatic(modifiers) ? owner : receiver, field.getType(),
                Memory.offsetOf(owner, field.getName()), modifiers, false);
    }

    static MethodHandle access(VarHandle variable, boolean writes) {
        Class<?> type = variable.varType();
        MethodType getter = MethodType.methodType(type, variable.coordinateTypes());
        MethodType setter = writes ? getter.appendParameterTypes(type) : null;
        int operation = writes ? VarHandle.SET : VarHandle.GET;
        return new MethodHandle(writes ? setter.changeReturnType(void.class) : getter,
                arguments -> variable.access(operation, VarHandle.PLAIN, arguments));
    }
}
