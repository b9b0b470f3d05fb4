// violates: assertion race
/** Two threads put into one HashMap, and an entry or a count is lost. */
import java.util.HashMap;
import java.util.Map;

public class PlainHashMap {
    public static void main(String[] args) throws InterruptedException {
        Map<Integer, Integer> map = new HashMap<>();
        map.put(0, 0);
        Thread other = new Thread(() -> map.put(1, 1));
        other.start();
        map.put(2, 2);
        other.join();
        assert map.size() == 3;
    }
}
