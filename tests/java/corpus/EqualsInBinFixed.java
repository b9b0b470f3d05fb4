// violates: nothing
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A key never changes, so equals needs no lock. */
public class EqualsInBinFixed {
    static final Object LOCK = new Object();

    record Key(int id) {
        @Override
        public int hashCode() {
            return 1;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && key.id == id;
        }
    }

    public static void main(String[] args) {
        Map<Key, Integer> map = new ConcurrentHashMap<>();
        map.put(new Key(1), 1);
        new Thread(() -> map.put(new Key(2), 2)).start();
        synchronized (LOCK) {
            map.put(new Key(3), 3);
        }
    }
}
