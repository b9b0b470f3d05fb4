// unknown: may have to wait for a function
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A function holds its bin and wants a lock, whose holder puts a key that may share the bin. */
public class SharedBin {
    static final Object LOCK = new Object();
    static final Map<Object, Integer> MAP = new ConcurrentHashMap<>();

    static Integer load(Object key) {
        synchronized (LOCK) {
            return 1;
        }
    }

    public static void main(String[] args) {
        new Thread(() -> MAP.computeIfAbsent(new Object(), SharedBin::load)).start();
        synchronized (LOCK) {
            MAP.put(new Object(), 2);
        }
    }
}
