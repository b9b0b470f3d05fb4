// violates: deadlock
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A function holds its bin and wants a lock, whose holder puts a key of the same bin. */
public class SharedBin {
    static final Object LOCK = new Object();
    static final Map<Object, Integer> MAP = new ConcurrentHashMap<>();

    static Integer load(Object key) {
        synchronized (LOCK) {
            return 1;
        }
    }

    public static void main(String[] args) {
        new Thread(() -> MAP.computeIfAbsent("Aa", SharedBin::load)).start();
        synchronized (LOCK) {
            MAP.put("BB", 2);
        }
    }
}
