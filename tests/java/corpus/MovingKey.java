// violates: assertion
/** A set that is never empty can look empty to an iterator, if a key moves behind it. */
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

public class MovingKey {
    static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();

    static void move() {
        KEYS.add(1);
        KEYS.remove(5);
    }

    static boolean findsAny() {
        return KEYS.iterator().hasNext();
    }

    public static void main(String[] args) {
        KEYS.add(5);
        new Thread(MovingKey::move).start();
        assert findsAny();
    }
}
