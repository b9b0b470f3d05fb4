// violates: nothing
// jars: caffeine.jar

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/** Two threads put into a cache with room for one entry, which holds no more after clean-up. */
public class CaffeineEviction {
    public static void main(String[] args) throws Exception {
        Cache<String, Integer> cache = Caffeine.newBuilder()
                .maximumSize(1)
                .executor(Runnable::run)
                .build();
        Thread other = new Thread(() -> cache.put("one", 1));
        other.start();
        cache.put("two", 2);
        other.join();
        cache.cleanUp();
        assert cache.estimatedSize() <= 1;
    }
}
