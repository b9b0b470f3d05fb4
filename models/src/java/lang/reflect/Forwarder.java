package java.lang.reflect;

import java.lang.invoke.MethodHandle;

/** Lets a proxy stand for a lambda: its abstract method calls a handle, and wraps no exception. */
public record Forwarder(MethodHandle target) implements InvocationHandler {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        if (method.getDeclaringClass() != Object.class) {
            return target.invokeWithArguments(arguments);
        }
        if (arguments != null) {
            return proxy == arguments[0];
        }
        int hash = System.identityHashCode(proxy);
        return method.getReturnType() == int.class
                ? (Object) hash : proxy.getClass().getName() + "@" + Integer.toHexString(hash);
    }
}
