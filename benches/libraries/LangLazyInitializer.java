// violates: nothing
// jars: commons-lang3.jar

import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.concurrent.LazyInitializer;

/** Two threads ask a lazy initializer for the settings, which are built once and shared. */
public class LangLazyInitializer {
    public static void main(String[] args) throws Exception {
        AtomicInteger builds = new AtomicInteger();
        LazyInitializer<Map<String, String>> settings = new LazyInitializer<>() {
            @Override
            protected Map<String, String> initialize() {
                builds.incrementAndGet();
                return Map.of("mode", "fast");
            }
        };
        FutureTask<Map<String, String>> theirs = new FutureTask<>(settings::get);
        Thread other = new Thread(theirs);
        other.start();
        Map<String, String> mine = settings.get();
        other.join();
        assert mine == theirs.get();
        assert builds.get() == 1;
    }
}
