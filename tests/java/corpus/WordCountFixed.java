// violates: nothing
/** A merge is one. */
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class WordCountFixed {
    public static void main(String[] args) throws InterruptedException {
        Map<String, Integer> counts = new ConcurrentHashMap<>();
        Runnable count = () -> counts.merge("the", 1, Integer::sum);
        Thread other = new Thread(count);
        other.start();
        count.run();
        other.join();
        assert counts.get("the") == 2;
    }
}
