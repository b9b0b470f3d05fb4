// violated: comes before a store that is delayed
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicInteger;

/** A release store keeps its order when it is called by reflection. */
public class ReflectedStore {
    static final AtomicInteger X = new AtomicInteger();
    static final AtomicInteger Y = new AtomicInteger();
    static int sawX;

    public static void main(String[] args) throws Exception {
        Method lazySet = AtomicInteger.class.getMethod("lazySet", int.class);
        Thread other = new Thread(() -> {
            Y.set(1);
            sawX = X.get();
        });
        other.start();
        lazySet.invoke(X, 1);
        int sawY = Y.get();
        other.join();
        assert sawX + sawY > 0;
    }
}
