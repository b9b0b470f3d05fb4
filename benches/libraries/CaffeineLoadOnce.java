// violates: nothing
// jars: caffeine.jar

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;

/** Two threads ask a loading cache for the same key, and it records a single load. */
public class CaffeineLoadOnce {
    public static void main(String[] args) throws Exception {
        LoadingCache<String, Integer> lengths = Caffeine.newBuilder()
                .recordStats()
                .build(String::length);
        Thread other = new Thread(() -> lengths.get("apple"));
        other.start();
        int length = lengths.get("apple");
        other.join();
        assert length == 5;
        assert lengths.stats().loadCount() == 1;
    }
}
