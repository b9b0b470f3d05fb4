// violates: deadlock
/** Each of two functions holds its own key's bin and wants the other's. */
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class CrossedCompute {
    static final Map<Integer, Integer> MAP = new ConcurrentHashMap<>();

    static void link(int own, int other) {
        MAP.compute(own, (key, old) -> MAP.put(other, own));
    }

    public static void main(String[] args) {
        new Thread(() -> link(1, 2)).start();
        link(2, 1);
    }
}
