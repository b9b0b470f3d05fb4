package java.lang.invoke;

import basl.model.Descriptors;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** A function of boxed values. The linker turns invoke and invokeExact into {@link #call}. */
public final class MethodHandle {
    private final MethodType type;
    private final String descriptor;
    private final boolean takesVarargs;
    private final Body body;

    /** It is given values of just the handle's types, and leaves the array as it is. */
    interface Body {
        Object run(Object[] arguments) throws Throwable;
    }

    MethodHandle(MethodType type, Body body) {
        this(type, body, false);
    }

    private MethodHandle(MethodType type, Body body, boolean takesVarargs) {
        this.type = type;
        this.descriptor = Descriptors.of(type.returnType(), type.ptypes());
        this.body = body;
        this.takesVarargs = takesVarargs;
    }

    Object run(Object... arguments) throws Throwable {
        return body.run(arguments);
    }

    Object call(boolean isExact, String site, Object[] arguments) throws Throwable {
        if (site.equals(descriptor)) {
            return body.run(arguments);
        }
        Class<?> result = Descriptors.result(site);
        Class<?>[] parameters = Descriptors.parameters(site);
        if (isExact) {
            throw mismatch(result, parameters);
        }
        return adapted(result, parameters).run(arguments);
    }

    private WrongMethodTypeException mismatch(Class<?> result, Class<?>[] parameters) {
        MethodType wanted = MethodType.methodType(result, parameters);
        return new WrongMethodTypeException("cannot convert " + this + " to " + wanted);
    }

    /** Makes no MethodType, as that would be a step which other threads can see. */
    private Body adapted(Class<?> result, Class<?>[] given) {
        Class<?>[] taken = type.ptypes();
        int last = taken.length - 1;
        boolean collects = takesVarargs && given.length >= last
                && (given.length != taken.length || !taken[last].isAssignableFrom(given[last]));
        Class<?>[] wanted = Arrays.copyOf(taken, given.length);
        if (collects) {
            Arrays.fill(wanted, last, given.length, taken[last].getComponentType());
        }
        boolean fits = (collects || given.length == taken.length)
                && Conversions.exist(type.returnType(), result);
        for (int i = 0; fits && i < given.length; i++) {
            fits = Conversions.exist(given[i], wanted[i]);
        }
        if (!fits) {
            throw mismatch(result, given);
        }
        Body target = collects ? collecting(last, taken[last], given.length - last) : body;
        return arguments -> {
            Object[] converted = new Object[given.length];
            for (int i = 0; i < given.length; i++) {
                converted[i] = Conversions.apply(arguments[i], given[i], wanted[i]);
            }
            return Conversions.apply(target.run(converted), type.returnType(), result);
        };
    }

    private Body collecting(int at, Class<?> arrayType, int count) {
        return arguments -> {
            Object array = Array.newInstance(arrayType.getComponentType(), count);
            for (int i = 0; i < count; i++) {
                Array.set(array, i, arguments[at + i]);
            }
            return body.run(Conversions.spliced(arguments, at, count, array));
        };
    }

    public MethodType type() {
        return type;
    }

    public MethodHandle asType(MethodType other) {
        return other == type
                ? this : new MethodHandle(other, adapted(other.returnType(), other.ptypes()));
    }

    public Object invokeWithArguments(Object... arguments) throws Throwable {
        Object[] all = arguments == null ? new Object[0] : arguments;
        Class<?>[] types = new Class<?>[all.length];
        Arrays.fill(types, Object.class);
        return adapted(Object.class, types).run(all);
    }

    public Object invokeWithArguments(List<?> arguments) throws Throwable {
        return invokeWithArguments(arguments.toArray());
    }

    public MethodHandle bindTo(Object first) {
        MethodHandles.require(type.parameterCount() > 0 && !type.parameterType(0).isPrimitive(),
                "no leading reference parameter");
        return MethodHandles.insertArguments(this, 0, first);
    }

    public MethodHandle asCollector(Class<?> arrayType, int count) {
        return asCollector(type.parameterCount() - 1, arrayType, count);
    }

    public MethodHandle asCollector(int at, Class<?> arrayType, int count) {
        MethodHandles.require(count >= 0 && takesArray(at, arrayType), "no such array is taken");
        Class<?>[] elements = new Class<?>[count];
        Arrays.fill(elements, arrayType.getComponentType());
        MethodType other = type.dropParameterTypes(at, at + 1).insertParameterTypes(at, elements);
        return new MethodHandle(other, collecting(at, arrayType, count));
    }

    private boolean takesArray(int at, Class<?> arrayType) {
        return arrayType.isArray() && at >= 0 && at < type.parameterCount()
                && type.parameterType(at).isAssignableFrom(arrayType);
    }

    public MethodHandle asSpreader(Class<?> arrayType, int count) {
        return asSpreader(type.parameterCount() - count, arrayType, count);
    }

    public MethodHandle asSpreader(int at, Class<?> arrayType, int count) {
        MethodHandles.require(arrayType.isArray() && at >= 0 && count >= 0
                && at + count <= type.parameterCount(), "bad spread array length");
        Class<?>[] spread = type.parameterArray();
        Arrays.fill(spread, at, at + count, arrayType.getComponentType());
        Body target = asFixedArity().adapted(type.returnType(), spread);
        MethodType other = type.dropParameterTypes(at, at + count);
        return new MethodHandle(other.insertParameterTypes(at, arrayType), arguments -> {
            Object array = arguments[at];
            MethodHandles.require(array == null && count == 0 || Array.getLength(array) == count,
                    "the array has another length");
            Object[] elements = new Object[count];
            for (int i = 0; i < count; i++) {
                elements[i] = Array.get(array, i);
            }
            return target.run(Conversions.spliced(arguments, at, 1, elements));
        });
    }

    public boolean isVarargsCollector() {
        return takesVarargs;
    }

    public MethodHandle withVarargs(boolean collects) {
        MethodHandles.require(!collects || type.lastParameterType().isArray(), "no array is last");
        return collects == takesVarargs ? this : new MethodHandle(type, body, collects);
    }

    public MethodHandle asFixedArity() {
        return withVarargs(false);
    }

    @Override
    public String toString() {
        return "MethodHandle" + type;
    }
}
