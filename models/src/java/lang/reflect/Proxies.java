package java.lang.reflect;

import basl.model.Boxes;
import basl.model.Descriptors;
import basl.model.Keys;
import basl.model.Linked;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** The linker makes a class for each list of interfaces, whatever the loader. */
final class Proxies {
    private Proxies() {}

    private static Class<?> classFor(ClassLoader loader, Class<?>[] interfaces) {
        String home = null;
        String names = "";
        for (Class<?> type : interfaces) {
            String name = " " + Keys.nameOf(type);
            if (!type.isInterface() || type.isSealed()) {
                throw new IllegalArgumentException(type.getName() + " is not an open interface");
            }
            if ((names + " ").contains(name + " ")) {
                throw new IllegalArgumentException("repeated interface: " + type.getName());
            }
            if (loader == null && type.getClassLoader() != null) {
                throw new IllegalArgumentException(type.getName() + " is not visible");
            }
            if (!Modifier.isPublic(type.getModifiers())) {
                String folder = name.substring(1, Math.max(1, name.lastIndexOf('/') + 1));
                if (home != null && !home.equals(folder)) {
                    throw new IllegalArgumentException("non-public interfaces in two packages");
                }
                home = folder;
            }
            names += name;
        }
        String simpleName = "$Proxy" + names.replace(' ', '$').replace('/', '_');
        String name = (home == null ? "jdk/proxy1/" : home) + simpleName;
        return Linked.proxy(Keys.number(name + names));
    }

    /** On JDK 17, the class of a proxy initialises those by which it finds its methods. */
    private static void initialiseNamed(Class<?>[] interfaces) {
        for (Class<?> type : interfaces) {
            if (Machine.release() == 17 && ClassPatch.of(type).isUsers && !type.isAnnotation()) {
                for (Method method : type.getMethods()) {
                    if (!Modifier.isStatic(method.getModifiers())) {
                        ClassPatch.of(method.getDeclaringClass()).initialise();
                        for (Class<?> parameter : method.getSharedParameterTypes()) {
                            ClassPatch.of(parameter).initialise();
                        }
                    }
                }
            }
        }
    }

    /** A lambda declares the abstract methods of its interfaces, and a proxy all open ones. */
    static Method[] methodsOfMade(Class<?> made, String name) {
        boolean isProxy = !made.isHidden();
        List<Method> inherited = new ArrayList<>();
        if (isProxy) {
            Collections.addAll(inherited, Members.methods(Object.class, true, name));
        }
        for (Class<?> type : made.getInterfaces()) {
            Collections.addAll(inherited, type.getMethods());
        }
        List<Method> all = new ArrayList<>();
        for (Method method : inherited) {
            Class<?>[] types = method.getSharedParameterTypes();
            int modifiers = method.getModifiers();
            boolean isDeclared = isProxy
                    ? (modifiers & (Modifier.STATIC | Modifier.FINAL)) == 0
                    : Modifier.isAbstract(modifiers)
                            && declared(Object.class, method.getName(), types) == null;
            Method override = new Method(made, method.getName(), types, method.getReturnType(),
                    isProxy ? method.getSharedExceptionTypes() : new Class<?>[0],
                    Modifier.PUBLIC | (isProxy ? Modifier.FINAL : 0), 0, null, null, null, null);
            if (isDeclared && (name == null || name.equals(method.getName()))
                    && !all.contains(override)) {
                all.add(override);
            }
        }
        return all.toArray(new Method[0]);
    }

    /** What each method of a proxy calls. */
    static Object dispatch(Object proxy, String name, String descriptor, Object[] arguments)
            throws Throwable {
        Class<?>[] types = Descriptors.parameters(descriptor);
        Class<?> result = Descriptors.result(descriptor);
        Class<?>[] interfaces = proxy.getClass().getInterfaces();
        Method method = declared(Object.class, name, types);
        for (int i = 0; method == null; i++) {
            method = offered(interfaces[i], name, types, result);
        }
        InvocationHandler handler = ((Proxy) proxy).h;
        Object value;
        try {
            value = handler.invoke(proxy, method, types.length == 0 ? null : arguments);
        } catch (RuntimeException | Error thrown) {
            throw thrown;
        } catch (Throwable thrown) {
            boolean isDeclared = declares(method, thrown);
            for (Class<?> type : interfaces) {
                Method other = offered(type, name, types, result);
                isDeclared &= other == null || declares(other, thrown);
            }
            throw isDeclared || handler instanceof Forwarder
                    ? thrown : new UndeclaredThrowableException(thrown);
        }
        if (result.isPrimitive() && result != void.class
                && Boxes.primitiveIn(value.getClass()) != result) {
            throw new ClassCastException(value.getClass().getName() + " is no " + result);
        }
        return value;
    }

    private static boolean declares(Method method, Throwable thrown) {
        for (Class<?> type : method.getSharedExceptionTypes()) {
            if (type.isInstance(thrown)) {
                return true;
            }
        }
        return false;
    }

    private static Method declared(Class<?> owner, String name, Class<?>[] types) {
        for (Method method : Members.methods(owner, true, name)) {
            if (method.equalParamTypes(method.getSharedParameterTypes(), types)
                    && !Modifier.isStatic(method.getModifiers()) && !method.isBridge()) {
                return method.copy();
            }
        }
        return null;
    }

    /** The method that an interface declares or inherits, if its result is of the wanted type. */
    private static Method offered(Class<?> type, String name, Class<?>[] types, Class<?> result) {
        Method found = declared(type, name, types);
        if (found == null) {
            for (Class<?> parent : type.getInterfaces()) {
                Method other = offered(parent, name, types, result);
                if (found == null || other != null
                        && found.getDeclaringClass().isAssignableFrom(other.getDeclaringClass())) {
                    found = other;
                }
            }
        }
        return found != null && result.isAssignableFrom(found.getReturnType()) ? found : null;
    }

    /** Makes proxies without the JDK's generator and caches. */
    @Patch("java.lang.reflect.Proxy")
    static final class ProxyPatch {
        private InvocationHandler h;

        @Replace("<clinit>")
        static void initialise() {}

        @Replace
        static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces,
                InvocationHandler handler) {
            Objects.requireNonNull(handler);
            Object proxy = Linked.allocate(ClassPatch.of(classFor(loader, interfaces)).number);
            initialiseNamed(interfaces);
            ((ProxyPatch) proxy).h = handler;
            return proxy;
        }

        @Replace
        static Class<?> getProxyClass(ClassLoader loader, Class<?>[] interfaces) {
            return classFor(loader, interfaces);
        }

        @Replace
        static boolean isProxyClass(Class<?> type) {
            return type.getSuperclass() == Proxy.class && ClassPatch.of(type).isMade;
        }
    }

    /** The JDK calls a default method through handles. */
    @Patch("java.lang.reflect.InvocationHandler")
    static final class HandlerPatch {
        @Replace
        static Object invokeDefault(Object proxy, Method method, Object[] arguments)
                throws Throwable {
            Class<?> owner = method.getDeclaringClass();
            if (!Proxy.isProxyClass(proxy.getClass()) || !method.isDefault()
                    || !owner.isInstance(proxy)) {
                throw new IllegalArgumentException(method + " is no default method of a proxy");
            }
            Caller caller = new Caller(method);
            int key = caller.key("special", method.getName(), method.getReturnType());
            return Linked.invoke(key, caller.arguments(proxy, arguments));
        }
    }
}
