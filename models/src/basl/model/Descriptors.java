package basl.model;

import java.lang.invoke.MethodHandles;

/** From the descriptors of types and methods to classes, and back. */
public final class Descriptors {
    private Descriptors() {}

    /** Null if there is no such class. */
    public static Class<?> find(String descriptor) {
        return Linked.findClass(Keys.number(descriptor));
    }

    public static Class<?> type(String descriptor) {
        Class<?> found = find(descriptor);
        if (found == null) {
            int start = descriptor.indexOf('L') + 1;
            throw new NoClassDefFoundError(descriptor.substring(start, descriptor.length() - 1));
        }
        return found;
    }

    public static Class<?> result(String method) {
        return type(method.substring(method.indexOf(')') + 1));
    }

    public static Class<?>[] parameters(String method) {
        int count = 0;
        for (int at = 1; method.charAt(at) != ')'; at = after(method, at)) {
            count++;
        }
        Class<?>[] all = new Class<?>[count];
        int at = 1;
        for (int i = 0; i < count; i++) {
            int end = after(method, at);
            all[i] = type(method.substring(at, end));
            at = end;
        }
        return all;
    }

    private static int after(String method, int start) {
        int at = start;
        while (method.charAt(at) == '[') {
            at++;
        }
        return (method.charAt(at) == 'L' ? method.indexOf(';', at) : at) + 1;
    }

    public static String of(Class<?> type) {
        if (type.isPrimitive()) {
            return type == long.class ? "J" : type == boolean.class ? "Z"
                    : String.valueOf((char) (type.getName().charAt(0) - 'a' + 'A'));
        }
        return type.isArray() ? Keys.nameOf(type) : "L" + Keys.nameOf(type) + ";";
    }

    public static String of(Class<?> result, Class<?>[] parameters) {
        StringBuilder text = new StringBuilder("(");
        for (Class<?> parameter : parameters) {
            text.append(of(parameter));
        }
        return text.append(')').append(of(result)).toString();
    }

    /** The key by which {@link Linked#invoke} calls a method. */
    public static int call(String how, Class<?> owner, String name, String descriptor) {
        // The linker tells a method its caller only at a call that names it.
        if (owner == MethodHandles.class && name.equals("lookup")) {
            Machine.unsupported("an indirect call of `MethodHandles.lookup`");
        }
        if (Machine.isKnown("hasTypestate") && !owner.getName().startsWith("sun.")) {
            Machine.doubt("a typestate does not see a reflective call; make the call directly");
        }
        return Keys.number(how + " " + Keys.nameOf(owner) + " " + name + " " + descriptor);
    }
}
