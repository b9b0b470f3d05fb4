// violates: deadlock
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A ConcurrentHashMap calls equals while it holds the lock of the key's bin. */
public class EqualsInBin {
    static final Object LOCK = new Object();

    record Key(int id) {
        @Override
        public int hashCode() {
            return 1;
        }

        @Override
        public boolean equals(Object other) {
            synchronized (LOCK) {
                return other instanceof Key key && key.id == id;
            }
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
