package java.lang.invoke;

import basl.model.Boxes;
import basl.model.Machine;
import basl.model.Memory;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import jdk.internal.reflect.CallerSensitive;
import jdk.internal.reflect.Reflection;

/** Where handles come from, and how they are combined. */
public final class MethodHandles {
    private MethodHandles() {}

    @CallerSensitive
    public static Lookup lookup() {
        return new Lookup(Reflection.getCallerClass(), true);
    }

    public static Lookup publicLookup() {
        return new Lookup(Object.class, false);
    }

    public static Lookup privateLookupIn(Class<?> type, Lookup caller)
            throws IllegalAccessException {
        require(!type.isPrimitive() && !type.isArray(), "not a class");
        if (!caller.isTrusted() && !(caller.isPrivate && type.getModule()
                .isOpen(type.getPackageName(), caller.lookupClass.getModule()))) {
            throw new IllegalAccessException(type.getName() + " is not open to " + caller);
        }
        return new Lookup(type, true);
    }

    static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }

    public static VarHandle arrayElementVarHandle(Class<?> arrayType) {
        require(arrayType.isArray(), "not an array");
        return new VarHandle(arrayType, arrayType.getComponentType(), 0, 0, false);
    }

    public static VarHandle byteArrayViewVarHandle(Class<?> viewType, ByteOrder order) {
        require(viewType.isArray(), "not an array");
        Class<?> type = viewType.getComponentType();
        if (!type.isPrimitive() || Memory.sizeOf(type) == 1) {
            throw new UnsupportedOperationException();
        }
        return new VarHandle(byte[].class, type, 0, 0, order == ByteOrder.BIG_ENDIAN);
    }

    public static MethodHandle arrayElementGetter(Class<?> arrayType) {
        return Targets.access(arrayElementVarHandle(arrayType), false);
    }

    public static MethodHandle arrayElementSetter(Class<?> arrayType) {
        return Targets.access(arrayElementVarHandle(arrayType), true);
    }

    public static MethodHandle arrayLength(Class<?> arrayType) {
        require(arrayType.isArray(), "not an array");
        return new MethodHandle(MethodType.methodType(int.class, arrayType),
                arguments -> Array.getLength(arguments[0]));
    }

    public static MethodHandle identity(Class<?> type) {
        return new MethodHandle(MethodType.methodType(type, type), arguments -> arguments[0]);
    }

    public static MethodHandle constant(Class<?> type, Object value) {
        return insertArguments(identity(type), 0, value);
    }

    public static MethodHandle empty(MethodType type) {
        return new MethodHandle(type, arguments -> Conversions.zero(type.returnType()));
    }

    public static MethodHandle zero(Class<?> type) {
        return empty(MethodType.methodType(type));
    }

    public static MethodHandle throwException(Class<?> result, Class<? extends Throwable> thrown) {
        return new MethodHandle(MethodType.methodType(result, thrown), arguments -> {
            throw (Throwable) arguments[0];
        });
    }

    public static MethodHandle insertArguments(MethodHandle target, int at, Object... values) {
        MethodType type = target.type();
        require(at >= 0 && at + values.length <= type.parameterCount(), "too many values");
        Object[] bound = new Object[values.length];
        for (int i = 0; i < bound.length; i++) {
            bound[i] = Boxes.convert(values[i], type.parameterType(at + i));
        }
        return new MethodHandle(type.dropParameterTypes(at, at + bound.length),
                arguments -> target.run(Conversions.spliced(arguments, at, 0, bound)));
    }

    public static MethodHandle dropArguments(MethodHandle target, int at, List<Class<?>> types) {
        return dropArguments(target, at, types.toArray(new Class<?>[0]));
    }

    public static MethodHandle dropArguments(MethodHandle target, int at, Class<?>... types) {
        require(at >= 0 && at <= target.type().parameterCount(), "no such position");
        int count = types.length;
        return new MethodHandle(target.type().insertParameterTypes(at, types),
                arguments -> target.run(Conversions.spliced(arguments, at, count)));
    }

    public static MethodHandle dropReturn(MethodHandle target) {
        return target.asType(target.type().changeReturnType(void.class));
    }

    public static MethodHandle permuteArguments(MethodHandle target, MethodType type, int... from) {
        int[] order = from.clone();
        Class<?>[] taken = new Class<?>[order.length];
        for (int i = 0; i < order.length; i++) {
            require(order[i] >= 0 && order[i] < type.parameterCount(), "no such position");
            taken[i] = type.parameterType(order[i]);
        }
        require(MethodType.methodType(type.returnType(), taken) == target.type(), "types differ");
        return new MethodHandle(type, arguments -> {
            Object[] permuted = new Object[order.length];
            Arrays.setAll(permuted, i -> arguments[order[i]]);
            return target.run(permuted);
        });
    }

    public static MethodHandle collectArguments(MethodHandle target, int at, MethodHandle filter) {
        MethodType type = target.type();
        Class<?> result = filter.type().returnType();
        int taken = result == void.class ? 0 : 1;
        require(at >= 0 && at + taken <= type.parameterCount()
                && (taken == 0 || type.parameterType(at) == result), "types differ");
        int count = filter.type().parameterCount();
        type = type.dropParameterTypes(at, at + taken);
        return new MethodHandle(type.insertParameterTypes(at, filter.type().ptypes()), given -> {
            Object[] value = {filter.run(Arrays.copyOfRange(given, at, at + count))};
            return target.run(Conversions.spliced(given, at, count, Arrays.copyOf(value, taken)));
        });
    }

    /** The last filter is the innermost, and so runs last. */
    public static MethodHandle filterArguments(MethodHandle target, int at, MethodHandle... all) {
        MethodHandle filtered = target;
        for (int i = all.length - 1; i >= 0; i--) {
            if (all[i] != null) {
                MethodType type = all[i].type();
                require(type.parameterCount() == 1 && type.returnType() != void.class, "no filter");
                filtered = collectArguments(filtered, at + i, all[i]);
            }
        }
        return filtered;
    }

    public static MethodHandle filterReturnValue(MethodHandle target, MethodHandle filter) {
        int taken = target.type().returnType() == void.class ? 0 : 1;
        require(filter.type().parameterCount() == taken, "types differ");
        return collectArguments(filter, 0, target);
    }

    public static MethodHandle foldArguments(MethodHandle target, MethodHandle combiner) {
        return foldArguments(target, 0, combiner);
    }

    public static MethodHandle foldArguments(MethodHandle target, int at, MethodHandle combiner) {
        MethodHandle collected = collectArguments(target, at, combiner);
        int count = combiner.type().parameterCount();
        int[] order = new int[collected.type().parameterCount()];
        Arrays.setAll(order, i -> i < at + count ? i : i - count);
        MethodType type = collected.type().dropParameterTypes(at, at + count);
        return permuteArguments(collected, type, order);
    }

    /** A handle that takes all of some parameters, of which another takes the first few. */
    private static MethodHandle padded(MethodHandle handle, MethodType type) {
        int count = handle.type().parameterCount();
        require(count <= type.parameterCount(), "types differ");
        Class<?>[] ignored = type.dropParameterTypes(0, count).ptypes();
        MethodHandle padded = dropArguments(handle, count, ignored);
        require(padded.type() == type, "types differ");
        return padded;
    }

    public static MethodHandle guardWithTest(MethodHandle test, MethodHandle target,
            MethodHandle fallback) {
        require(target.type() == fallback.type(), "types differ");
        MethodHandle guard = padded(test, target.type().changeReturnType(boolean.class));
        return new MethodHandle(target.type(),
                arguments -> ((Boolean) guard.run(arguments) ? target : fallback).run(arguments));
    }

    public static MethodHandle catchException(MethodHandle target,
            Class<? extends Throwable> caught, MethodHandle handler) {
        MethodType type = handler.type();
        require(type.parameterCount() > 0 && type.parameterType(0).isAssignableFrom(caught),
                "the handler does not take the exception");
        MethodHandle whole =
                padded(handler, target.type().insertParameterTypes(0, type.parameterType(0)));
        return new MethodHandle(target.type(), arguments -> {
            try {
                return target.run(arguments);
            } catch (Throwable thrown) {
                if (!caught.isInstance(thrown)) {
                    throw thrown;
                }
                return whole.run(Conversions.spliced(arguments, 0, 0, thrown));
            }
        });
    }

    /** Finds members on behalf of a class, with all its rights or with only the public ones. */
    public static final class Lookup {
        private final Class<?> lookupClass;
        private final boolean isPrivate;

        Lookup(Class<?> lookupClass, boolean isPrivate) {
            this.lookupClass = lookupClass;
            this.isPrivate = isPrivate;
        }

        /** The JDK names only fields that a class declares and that it may change. */
        private boolean isTrusted() {
            return isPrivate && !ClassPatch.of(lookupClass).isUsers;
        }

        public Class<?> lookupClass() {
            return lookupClass;
        }

        public boolean hasFullPrivilegeAccess() {
            return isPrivate;
        }

        public Lookup in(Class<?> type) {
            if (isPrivate && type.getNestHost() != lookupClass.getNestHost()) {
                Machine.unsupported("a lookup with a part of its rights");
            }
            return new Lookup(type, isPrivate);
        }

        @Override
        public String toString() {
            return lookupClass.getName() + (isPrivate ? "" : "/publicLookup");
        }

        public Class<?> findClass(String name)
                throws ClassNotFoundException, IllegalAccessException {
            return accessClass(Class.forName(name, false, lookupClass.getClassLoader()));
        }

        public Class<?> accessClass(Class<?> type) throws IllegalAccessException {
            check(type, Modifier.PUBLIC);
            return type;
        }

        public Class<?> ensureInitialized(Class<?> type) throws IllegalAccessException {
            ClassPatch.of(accessClass(type)).initialise();
            return type;
        }

        private void check(Class<?> owner, int modifiers) throws IllegalAccessException {
            if (!isTrusted() && !(isPrivate
                    ? Reflection.verifyMemberAccess(lookupClass, owner, null, modifiers)
                    : Reflection.verifyPublicMemberAccess(owner, modifiers))) {
                throw new IllegalAccessException(this + " has no access in " + owner.getName());
            }
        }

        /** Gives the class of the receivers, which a protected member limits. */
        private Class<?> check(Class<?> named, Member member, boolean isStatic)
                throws IllegalAccessException {
            int modifiers = member.getModifiers();
            if (Modifier.isStatic(modifiers) != isStatic) {
                throw new IllegalAccessException("static is not as expected in " + member);
            }
            if (isAccessible(member)) {
                return named;
            }
            Class<?> owner = member.getDeclaringClass();
            check(named, Modifier.PUBLIC);
            if (Modifier.isPublic(modifiers)) {
                return named;
            }
            boolean isForeign = !owner.getPackageName().equals(lookupClass.getPackageName());
            // Only a subclass's own constructor may call a protected one.
            check(owner, modifiers & ~(member instanceof Constructor ? Modifier.PROTECTED : 0));
            return isForeign && named.isAssignableFrom(lookupClass) ? lookupClass : named;
        }

        @SuppressWarnings("deprecation")
        private static boolean isAccessible(Member member) {
            return ((AccessibleObject) member).isAccessible();
        }

        private static Method method(Class<?> owner, String name, MethodType type)
                throws NoSuchMethodException {
            Method found = Targets.method(owner, Objects.requireNonNull(name), type);
            if (found == null) {
                if (owner == MethodHandle.class || owner == VarHandle.class) {
                    Machine.unsupported("a handle of a method that no class file declares");
                }
                throw new NoSuchMethodException("no such method: " + owner.getName() + "." + name);
            }
            return found;
        }

        private static Field field(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException {
            Field found = Targets.field(owner, Objects.requireNonNull(name), type);
            if (found == null) {
                throw new NoSuchFieldException("no such field: " + owner.getName() + "." + name);
            }
            return found;
        }

        private MethodHandle call(Class<?> named, Method method, boolean isStatic)
                throws IllegalAccessException {
            if (named.isArray() && method.getName().equals("clone")) {
                Machine.unsupported("a handle of a method that no class file declares");
            }
            Class<?> receiver = check(named, method, isStatic);
            String how = isStatic ? "static" : "virtual";
            return Targets.call(how, method.getDeclaringClass(), method, receiver);
        }

        public MethodHandle findStatic(Class<?> owner, String name, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            return call(owner, method(owner, name, type), true);
        }

        public MethodHandle findVirtual(Class<?> owner, String name, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            return call(owner, method(owner, name, type), false);
        }

        public MethodHandle bind(Object receiver, String name, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            MethodHandle handle = findVirtual(receiver.getClass(), name, type);
            return handle.bindTo(receiver).withVarargs(handle.isVarargsCollector());
        }

        public MethodHandle unreflect(Method method) throws IllegalAccessException {
            return call(method.getDeclaringClass(), method, isStatic(method));
        }

        private static boolean isStatic(Member member) {
            return Modifier.isStatic(member.getModifiers());
        }

        private MethodHandle special(Class<?> named, Method method, Class<?> caller)
                throws IllegalAccessException {
            if (!isPrivate || caller != lookupClass
                    && !(named.isInterface() && named.isAssignableFrom(caller))) {
                throw new IllegalAccessException("no private access to " + caller.getName());
            }
            check(named, method, false);
            boolean isSuper = named != caller && !named.isInterface() && !caller.isInterface()
                    && named.isAssignableFrom(caller) && !Modifier.isPrivate(method.getModifiers());
            Class<?> start = isSuper ? caller.getSuperclass() : named;
            return Targets.call("special", start, method, caller);
        }

        public MethodHandle findSpecial(Class<?> owner, String name, MethodType type,
                Class<?> caller) throws NoSuchMethodException, IllegalAccessException {
            return special(owner, method(owner, name, type), caller);
        }

        public MethodHandle unreflectSpecial(Method method, Class<?> caller)
                throws IllegalAccessException {
            return special(method.getDeclaringClass(), method, caller);
        }

        public MethodHandle findConstructor(Class<?> owner, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            if (type.returnType() != void.class) {
                throw new NoSuchMethodException("no such constructor: " + owner.getName() + type);
            }
            return unreflectConstructor(owner.getDeclaredConstructor(type.ptypes()));
        }

        public MethodHandle unreflectConstructor(Constructor<?> constructor)
                throws IllegalAccessException {
            check(constructor.getDeclaringClass(), constructor, false);
            return Targets.construction(constructor);
        }

        private MethodHandle access(Class<?> named, Field field, boolean isStatic, boolean writes)
                throws IllegalAccessException {
            Class<?> receiver = check(named, field, isStatic);
            int modifiers = field.getModifiers();
            if (writes && Modifier.isFinal(modifiers)
                    && (isStatic || !isAccessible(field) || named.isRecord())) {
                throw new IllegalAccessException("final field has no write access: " + field);
            }
            modifiers &= ~Modifier.FINAL;
            return Targets.access(Targets.variable(receiver, field, modifiers), writes);
        }

        public MethodHandle findGetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return access(owner, field(owner, name, type), false, false);
        }

        public MethodHandle findSetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return access(owner, field(owner, name, type), false, true);
        }

        public MethodHandle findStaticGetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return access(owner, field(owner, name, type), true, false);
        }

        public MethodHandle findStaticSetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return access(owner, field(owner, name, type), true, true);
        }

        public MethodHandle unreflectGetter(Field field) throws IllegalAccessException {
            return access(field.getDeclaringClass(), field, isStatic(field), false);
        }

        public MethodHandle unreflectSetter(Field field) throws IllegalAccessException {
            return access(field.getDeclaringClass(), field, isStatic(field), true);
        }

        private VarHandle variable(Class<?> named, Field field, boolean isStatic)
                throws IllegalAccessException {
            Class<?> receiver = check(named, field, isStatic);
            if (isStatic && Machine.release() < VarHandle.FIRST_LAZY_RELEASE) {
                ClassPatch.of(field.getDeclaringClass()).initialise();
            }
            return Targets.variable(receiver, field, field.getModifiers());
        }

        public VarHandle findVarHandle(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return isTrusted() ? new VarHandle(owner, type, Memory.offsetOf(owner, name), 0, false)
                    : variable(owner, field(owner, name, type), false);
        }

        public VarHandle findStaticVarHandle(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            if (!isTrusted()) {
                return variable(owner, field(owner, name, type), true);
            }
            return new VarHandle(owner, type, Memory.offsetOf(owner, name), Modifier.STATIC, false);
        }

        /** Unlike the others, it takes no notice of setAccessible. */
        public VarHandle unreflectVarHandle(Field field) throws IllegalAccessException {
            Class<?> owner = field.getDeclaringClass();
            return variable(owner, Targets.field(owner, field.getName(), field.getType()),
                    isStatic(field));
        }
    }
}
