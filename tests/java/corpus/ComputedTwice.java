// violates: assertion
/** Two threads miss in a cache, and both compute the value. */
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

public class ComputedTwice {
    record Key(int id) {}

    static final Map<Key, Integer> CACHE = new ConcurrentHashMap<>();
    static final AtomicInteger LOADS = new AtomicInteger();

    static void load() {
        if (!CACHE.containsKey(new Key(1))) {
            CACHE.putIfAbsent(new Key(1), LOADS.incrementAndGet());
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(ComputedTwice::load);
        other.start();
        load();
        other.join();
        assert LOADS.get() == 1;
    }
}
