// violates: nothing
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The value is loaded outside the map. */
public class SharedBinFixed {
    static final Object LOCK = new Object();
    static final Map<Object, Integer> MAP = new ConcurrentHashMap<>();

    static Integer load(Object key) {
        synchronized (LOCK) {
            return 1;
        }
    }

    public static void main(String[] args) {
        new Thread(() -> MAP.putIfAbsent("Aa", load("Aa"))).start();
        synchronized (LOCK) {
            MAP.put("BB", 2);
        }
    }
}
