// violates: assertion
// jars: commons-collections4.jar

import java.util.Map;
import org.apache.commons.collections4.map.LRUMap;

/** Two threads fill an LRU map that nobody wrapped in a synchronized map. */
public class CollectionsSharedLruMap {
    public static void main(String[] args) throws Exception {
        Map<String, Integer> cache = new LRUMap<>(4);
        Thread other = new Thread(() -> cache.put("one", 1));
        other.start();
        cache.put("two", 2);
        other.join();
        assert cache.size() == 2;
        assert cache.containsKey("one") && cache.containsKey("two");
    }
}
