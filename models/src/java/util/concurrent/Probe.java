package java.util.concurrent;

import basl.model.Hashing;
import java.util.Objects;

/**
 * One operation on one key of a ConcurrentHashMap. An atomic call cannot run the user's equals, so
 * it notes the keys that it could not tell from this one, and is repeated once they are compared.
 */
final class Probe<K, V> {
    /** What a change wants of the old value. SAME wants the very one that is expected. */
    static final int ANY = 0;
    static final int ABSENT = 1;
    static final int PRESENT = 2;
    static final int SAME = 3;

    final K key;
    final int hash;
    Object expected;
    Bins.Node<K, V> claimed;
    /** What the operation did to the number of entries, and whether the table has to grow. */
    int change;
    boolean isCrowded;
    /** A key of the map that has been found equal. */
    private Object twin;
    private Keys different;
    private Keys uncompared;

    private record Keys(Object key, Keys rest) {}

    Probe(K key) {
        this.key = Objects.requireNonNull(key);
        hash = Hashing.of(key);
    }

    /** In an atomic call: whether a key with the same hash is known to be equal. */
    boolean recognises(Object other) {
        if (other == key || other == twin || key instanceof String text && text.equals(other)) {
            uncompared = null;
            return true;
        }
        for (Keys keys = different; keys != null; keys = keys.rest) {
            if (keys.key == other) {
                return false;
            }
        }
        uncompared = new Keys(other, uncompared);
        return false;
    }

    boolean accepts(int condition, Object old) {
        if (condition == SAME) {
            return old == expected;
        }
        return condition == ANY || condition == (old == null ? ABSENT : PRESENT);
    }

    boolean isUnsure() {
        return uncompared != null;
    }

    /** Compares the keys that were noted, and says whether there were any. */
    boolean compare() {
        Keys noted = uncompared;
        uncompared = null;
        for (Keys keys = noted; keys != null; keys = keys.rest) {
            if (key.equals(keys.key)) {
                twin = keys.key;
                break;
            }
            different = new Keys(keys.key, different);
        }
        return noted != null;
    }
}
