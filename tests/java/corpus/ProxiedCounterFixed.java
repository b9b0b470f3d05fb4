// violates: nothing
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** The handler takes a lock around each call. */
public class ProxiedCounterFixed implements Runnable {
    int count;

    @Override
    public void run() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        ProxiedCounterFixed counter = new ProxiedCounterFixed();
        InvocationHandler handler = (proxy, method, arguments) -> {
            synchronized (counter) {
                return method.invoke(counter, arguments);
            }
        };
        Class<?>[] types = {Runnable.class};
        Runnable shared = (Runnable) Proxy.newProxyInstance(null, types, handler);
        Thread other = new Thread(shared);
        other.start();
        shared.run();
        other.join();
        assert counter.count == 2;
    }
}
