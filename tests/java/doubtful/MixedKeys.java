// unknown: may have to wait for a function
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An object can fall into the bin of a string. */
public class MixedKeys {
    public static void main(String[] args) {
        Map<Object, Integer> map = new ConcurrentHashMap<>();
        new Thread(() -> map.put(new Object(), 1)).start();
        map.computeIfAbsent("key", key -> 2);
    }
}
