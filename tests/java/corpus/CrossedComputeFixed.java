// violates: nothing
/** The other key is changed after the function has returned. */
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class CrossedComputeFixed {
    static final Map<Integer, Integer> MAP = new ConcurrentHashMap<>();

    static void link(int own, int other) {
        MAP.compute(own, (key, old) -> other);
        MAP.put(other, own);
    }

    public static void main(String[] args) {
        new Thread(() -> link(1, 2)).start();
        link(2, 1);
    }
}
