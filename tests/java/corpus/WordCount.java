// violates: assertion
/** A get and a put on a concurrent map are two operations. */
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class WordCount {
    public static void main(String[] args) throws InterruptedException {
        Map<String, Integer> counts = new ConcurrentHashMap<>();
        Runnable count = () -> counts.put("the", counts.getOrDefault("the", 0) + 1);
        Thread other = new Thread(count);
        other.start();
        count.run();
        other.join();
        assert counts.get("the") == 2;
    }
}
