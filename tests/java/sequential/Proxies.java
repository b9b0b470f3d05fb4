import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;

/** Classes that are made for interfaces while the program runs. */
public class Proxies {
    interface Greeter extends Closeable {
        long count(char kind, String name);

        default String greet(String name) {
            return name + count('x', name);
        }
    }

    static Object make(InvocationHandler handler, Class<?>... interfaces) {
        return Proxy.newProxyInstance(Proxies.class.getClassLoader(), interfaces, handler);
    }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName() + " " + e.getCause());
        }
    }

    public static void main(String[] args) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            System.out.println(method + " " + Arrays.toString(arguments));
            return switch (method.getName()) {
                case "greet" -> InvocationHandler.invokeDefault(proxy, method, arguments);
                case "count", "getAsInt" -> 3L;
                case "toString" -> "a proxy";
                case "hashCode" -> null;
                default -> throw new IOException("refused");
            };
        };
        Greeter greeter = (Greeter) make(handler, Greeter.class, IntSupplier.class);
        show(() -> greeter.greet("you") + greeter);
        show(((IntSupplier) greeter)::getAsInt);
        show(greeter::hashCode);
        show(() -> greeter.equals(null));
        show(() -> {
            greeter.close();
            return null;
        });
        Class<?> type = greeter.getClass();
        show(() -> Proxy.isProxyClass(type) + " " + Arrays.toString(type.getInterfaces()));
        show(() -> Proxy.getInvocationHandler(greeter) == handler);
        show(() -> make(handler, Greeter.class, IntSupplier.class).getClass() == type);
        show(() -> type.getMethods().length);
        show(() -> type.getMethod("toString").invoke(greeter));
        IntSupplier lambda = () -> 5;
        show(() -> lambda.getClass().getDeclaredMethod("getAsInt").invoke(lambda));
        show(() -> make(handler, String.class));
        show(() -> make(handler, Runnable.class, Runnable.class));
        show(() -> ((Callable<?>) make(handler, Callable.class)).call());
    }
}
