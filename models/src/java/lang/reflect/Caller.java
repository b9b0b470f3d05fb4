package java.lang.reflect;

import basl.model.Boxes;
import basl.model.Descriptors;
import basl.model.Linked;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** Calls a method or a constructor, once access to it has been checked. */
record Caller(Executable target) implements MethodAccessor, ConstructorAccessor {
    /** Newer releases have this form too. */
    public Object invoke(Object receiver, Object[] given, Class<?> caller)
            throws InvocationTargetException {
        return invoke(receiver, given);
    }

    @Override
    public Object invoke(Object receiver, Object[] given) throws InvocationTargetException {
        Method method = (Method) target;
        Class<?> owner = method.getDeclaringClass();
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        if (isStatic) {
            ClassPatch.of(owner).initialise();
        } else if (!owner.isAssignableFrom(receiver.getClass())) {
            throw new IllegalArgumentException("object is not an instance of declaring class");
        }
        Object[] arguments = arguments(isStatic ? null : receiver, given);
        return call(isStatic ? "static" : "virtual", method.getName(), method.getReturnType(),
                arguments);
    }

    @Override
    public Object newInstance(Object[] given)
            throws InstantiationException, InvocationTargetException {
        Class<?> owner = target.getDeclaringClass();
        if (Modifier.isAbstract(owner.getModifiers()) || owner == Class.class) {
            throw new InstantiationException();
        }
        if ((owner.getModifiers() & Modifier.ENUM) != 0) {
            throw new IllegalArgumentException("Cannot reflectively create enum objects");
        }
        Object made = Linked.allocate(ClassPatch.of(owner).number);
        call("special", "<init>", void.class, arguments(made, given));
        return made;
    }

    /** With the receiver first, unless that is null. */
    Object[] arguments(Object receiver, Object[] given) {
        Class<?>[] types = target.getSharedParameterTypes();
        if ((given == null ? 0 : given.length) != types.length) {
            throw new IllegalArgumentException("wrong number of arguments");
        }
        int first = receiver == null ? 0 : 1;
        Object[] all = new Object[first + types.length];
        if (receiver != null) {
            all[0] = receiver;
        }
        for (int i = 0; i < types.length; i++) {
            all[first + i] = fit(given[i], types[i]);
        }
        return all;
    }

    static Object fit(Object value, Class<?> type) {
        if (!Boxes.fits(value, type)) {
            throw new IllegalArgumentException("argument type mismatch");
        }
        return Boxes.convert(value, type);
    }

    int key(String how, String name, Class<?> result) {
        String descriptor = Descriptors.of(result, target.getSharedParameterTypes());
        return Descriptors.call(how, target.getDeclaringClass(), name, descriptor);
    }

    private Object call(String how, String name, Class<?> result, Object[] arguments)
            throws InvocationTargetException {
        int key = key(how, name, result);
        try {
            return Linked.invoke(key, arguments);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }
}
