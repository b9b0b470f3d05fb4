// violates: nothing
/** The move and the look hold one monitor. */
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

public class MovingKeyFixed {
    static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();

    static synchronized void move() {
        KEYS.add(1);
        KEYS.remove(5);
    }

    static synchronized boolean findsAny() {
        return KEYS.iterator().hasNext();
    }

    public static void main(String[] args) {
        KEYS.add(5);
        new Thread(MovingKeyFixed::move).start();
        assert findsAny();
    }
}
