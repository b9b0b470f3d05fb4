// unknown: the order of a hash table
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Even the first key of a traversal depends on the hash codes. */
public class FirstKey {
    public static void main(String[] args) {
        Map<Object, Integer> map = new ConcurrentHashMap<>();
        map.put(new Object(), 1);
        map.put(new Object(), 2);
        assert map.values().stream().findFirst().get() == 1;
    }
}
