// violates: nothing
/** The map is wrapped in a monitor. */
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

public class PlainHashMapFixed {
    public static void main(String[] args) throws InterruptedException {
        Map<Integer, Integer> map = Collections.synchronizedMap(new HashMap<>());
        map.put(0, 0);
        Thread other = new Thread(() -> map.put(1, 1));
        other.start();
        map.put(2, 2);
        other.join();
        assert map.size() == 3;
    }
}
