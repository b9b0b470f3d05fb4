// violates: assertion race
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** A proxy passes calls on by reflection, and adds no lock to an object that needs one. */
public class ProxiedCounter implements Runnable {
    int count;

    @Override
    public void run() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        ProxiedCounter counter = new ProxiedCounter();
        InvocationHandler handler = (proxy, method, arguments) -> {
            return method.invoke(counter, arguments);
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
