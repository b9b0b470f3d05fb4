// violates: assertion
// jars: caffeine.jar

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/** Two threads count visits with a get and a put instead of a merge, and can lose one. */
public class CaffeineLostUpdate {
    static void visit(Cache<String, Integer> visits, String page) {
        int count = visits.get(page, key -> 0);
        visits.put(page, count + 1);
    }

    public static void main(String[] args) throws Exception {
        Cache<String, Integer> visits = Caffeine.newBuilder().build();
        Thread other = new Thread(() -> visit(visits, "home"));
        other.start();
        visit(visits, "home");
        other.join();
        assert visits.getIfPresent("home") == 2;
    }
}
