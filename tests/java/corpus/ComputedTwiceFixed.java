// violates: nothing
/** With computeIfAbsent the second waits for the first. */
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

public class ComputedTwiceFixed {
    record Key(int id) {}

    static final Map<Key, Integer> CACHE = new ConcurrentHashMap<>();
    static final AtomicInteger LOADS = new AtomicInteger();

    static void load() {
        CACHE.computeIfAbsent(new Key(1), key -> LOADS.incrementAndGet());
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(ComputedTwiceFixed::load);
        other.start();
        load();
        other.join();
        assert LOADS.get() == 1;
    }
}
