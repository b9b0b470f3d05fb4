// unknown: the order of a hash table
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The traversal comes to the new key if that falls into a later bin. */
public class ReplacedKey {
    public static void main(String[] args) {
        Set<Object> keys = ConcurrentHashMap.newKeySet();
        keys.add(new Object());
        int[] seen = {0};
        keys.forEach(key -> {
            if (seen[0]++ == 0) {
                keys.remove(key);
                keys.add(new Object());
            }
        });
        assert seen[0] == 1;
    }
}
