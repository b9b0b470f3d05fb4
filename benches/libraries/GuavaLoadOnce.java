// violates: nothing
// jars: guava.jar

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads ask a loading cache for the same key, which is loaded only once. */
public class GuavaLoadOnce {
    public static void main(String[] args) throws Exception {
        AtomicInteger loads = new AtomicInteger();
        LoadingCache<String, Integer> lengths = CacheBuilder.newBuilder()
                .maximumSize(100)
                .build(CacheLoader.from(key -> {
                    loads.incrementAndGet();
                    return key.length();
                }));
        Thread other = new Thread(() -> lengths.getUnchecked("apple"));
        other.start();
        int length = lengths.getUnchecked("apple");
        other.join();
        assert length == 5;
        assert loads.get() == 1;
    }
}
