// violates: exception
// jars: caffeine.jar

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.TimeUnit;

/** Main checks that a token is cached and then reads it, while a thread invalidates it. */
public class CaffeineCheckThenGet {
    public static void main(String[] args) throws Exception {
        Cache<String, String> tokens = Caffeine.newBuilder()
                .expireAfterWrite(10, TimeUnit.MINUTES)
                .executor(Runnable::run)
                .build();
        tokens.put("ann", "abcd");
        Thread logout = new Thread(() -> tokens.invalidate("ann"));
        logout.start();
        if (tokens.asMap().containsKey("ann")) {
            int length = tokens.getIfPresent("ann").length();
            assert length == 4;
        }
        logout.join();
    }
}
