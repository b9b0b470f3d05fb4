package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;

/** A sorted map whose operations on one key are atomic. Its views are of this class too. */
public class ConcurrentSkipListMap<K, V> extends AbstractMap<K, V>
        implements ConcurrentNavigableMap<K, V>, Cloneable, Serializable {
    private final SortedEntries<K, V> entries;
    /** Null where the range is open. */
    private final Bound<K> low;
    private final Bound<K> high;
    private final boolean isDescending;

    private record Bound<K>(K key, boolean isInclusive) {
        static <K> Bound<K> of(K key, boolean isInclusive) {
            return new Bound<>(Objects.requireNonNull(key), isInclusive);
        }
    }

    public ConcurrentSkipListMap() {
        this((Comparator<? super K>) null);
    }

    public ConcurrentSkipListMap(Comparator<? super K> comparator) {
        this(new SortedEntries<>(comparator), null, null, false);
    }

    public ConcurrentSkipListMap(Map<? extends K, ? extends V> others) {
        this();
        putAll(others);
    }

    public ConcurrentSkipListMap(SortedMap<K, ? extends V> others) {
        this(others.comparator());
        putAll(others);
    }

    private ConcurrentSkipListMap(
            SortedEntries<K, V> entries, Bound<K> low, Bound<K> high, boolean isDescending) {
        this.entries = entries;
        this.low = low;
        this.high = high;
        this.isDescending = isDescending;
    }

    /** Whether a key is outside a bound, which is an upper one if the side is positive. */
    private boolean isPast(Object key, Bound<K> bound, int side) {
        if (bound == null) {
            return false;
        }
        int order = side * Integer.signum(entries.compare(key, bound.key));
        return order > 0 || order == 0 && !bound.isInclusive;
    }

    private boolean covers(Object key) {
        Objects.requireNonNull(key);
        return !isPast(key, low, -1) && !isPast(key, high, 1);
    }

    private K checked(K key) {
        if (!covers(key)) {
            throw new IllegalArgumentException("key out of range");
        }
        return key;
    }

    /** The first entry that one meets on the way from a bound, or from an end if it is null. */
    private Entry<K, V> nearest(Bound<K> from, boolean isForward) {
        boolean goesUp = isForward != isDescending;
        Entry<K, V> found = null;
        for (var node = entries.first(); node != null; node = node.next()) {
            if (covers(node.key()) && !isPast(node.key(), from, goesUp ? -1 : 1)) {
                found = new SimpleImmutableEntry<>(node.key(), node.value());
                if (goesUp) {
                    break;
                }
            }
        }
        return found;
    }

    @Override
    public V get(Object key) {
        return covers(key) ? entries.get(key) : null;
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public boolean containsValue(Object value) {
        return super.containsValue(Objects.requireNonNull(value));
    }

    @Override
    public V put(K key, V value) {
        return entries.update(checked(key), Objects.requireNonNull(value), old -> true);
    }

    @Override
    public V putIfAbsent(K key, V value) {
        return entries.update(checked(key), Objects.requireNonNull(value), Objects::isNull);
    }

    @Override
    public V replace(K key, V value) {
        return entries.update(checked(key), Objects.requireNonNull(value), Objects::nonNull);
    }

    @Override
    public boolean replace(K key, V expected, V value) {
        Objects.requireNonNull(value);
        return expected.equals(entries.update(checked(key), value, expected::equals));
    }

    @Override
    @SuppressWarnings("unchecked")
    public V remove(Object key) {
        return covers(key) ? entries.update((K) key, null, old -> true) : null;
    }

    @Override
    @SuppressWarnings("unchecked")
    public boolean remove(Object key, Object value) {
        return covers(key) && value != null
                && value.equals(entries.update((K) key, null, value::equals));
    }

    @Override
    public int size() {
        if (low == null && high == null && !isDescending) {
            return entries.count();
        }
        int size = 0;
        for (Iterator<K> keys = traverse(Entry::getKey); keys.hasNext(); keys.next()) {
            size++;
        }
        return size;
    }

    @Override
    public boolean isEmpty() {
        return firstEntry() == null;
    }

    @Override
    public Comparator<? super K> comparator() {
        return isDescending ? Collections.reverseOrder(entries.comparator) : entries.comparator;
    }

    @Override
    public Entry<K, V> lowerEntry(K key) {
        return nearest(Bound.of(key, false), false);
    }

    @Override
    public K lowerKey(K key) {
        return keyOf(lowerEntry(key));
    }

    @Override
    public Entry<K, V> floorEntry(K key) {
        return nearest(Bound.of(key, true), false);
    }

    @Override
    public K floorKey(K key) {
        return keyOf(floorEntry(key));
    }

    @Override
    public Entry<K, V> ceilingEntry(K key) {
        return nearest(Bound.of(key, true), true);
    }

    @Override
    public K ceilingKey(K key) {
        return keyOf(ceilingEntry(key));
    }

    @Override
    public Entry<K, V> higherEntry(K key) {
        return nearest(Bound.of(key, false), true);
    }

    @Override
    public K higherKey(K key) {
        return keyOf(higherEntry(key));
    }

    @Override
    public Entry<K, V> firstEntry() {
        return nearest(null, true);
    }

    @Override
    public K firstKey() {
        return present(firstEntry()).getKey();
    }

    @Override
    public Entry<K, V> pollFirstEntry() {
        return poll(true);
    }

    @Override
    public Entry<K, V> lastEntry() {
        return nearest(null, false);
    }

    @Override
    public K lastKey() {
        return present(lastEntry()).getKey();
    }

    @Override
    public Entry<K, V> pollLastEntry() {
        return poll(false);
    }

    /** A key that is added at the end while this goes on may be passed over, as in the real map. */
    private Entry<K, V> poll(boolean isForward) {
        while (true) {
            K key = keyOf(nearest(null, isForward));
            if (key == null) {
                return null;
            }
            V value = entries.update(key, null, old -> true);
            if (value != null) {
                return new SimpleImmutableEntry<>(key, value);
            }
        }
    }

    static <K> K keyOf(Entry<K, ?> entry) {
        return entry == null ? null : entry.getKey();
    }

    private Entry<K, V> present(Entry<K, V> entry) {
        if (entry == null) {
            throw new NoSuchElementException();
        }
        return entry;
    }

    private ConcurrentNavigableMap<K, V> view(Bound<K> from, Bound<K> to) {
        Bound<K> newLow = narrowed(low, isDescending ? to : from, -1);
        Bound<K> newHigh = narrowed(high, isDescending ? from : to, 1);
        if (newLow != null && newHigh != null && entries.compare(newLow.key, newHigh.key) > 0) {
            throw new IllegalArgumentException("inconsistent range");
        }
        return new ConcurrentSkipListMap<>(entries, newLow, newHigh, isDescending);
    }

    private Bound<K> narrowed(Bound<K> old, Bound<K> wanted, int side) {
        if (old == null || wanted == null) {
            return old == null ? wanted : old;
        }
        if (isPast(wanted.key, Bound.of(old.key, old.isInclusive || !wanted.isInclusive), side)) {
            throw new IllegalArgumentException("key out of range");
        }
        return wanted;
    }

    @Override
    public ConcurrentNavigableMap<K, V> subMap(K from, boolean hasFrom, K to, boolean hasTo) {
        return view(Bound.of(from, hasFrom), Bound.of(to, hasTo));
    }

    @Override
    public ConcurrentNavigableMap<K, V> subMap(K from, K to) {
        return view(Bound.of(from, true), Bound.of(to, false));
    }

    @Override
    public ConcurrentNavigableMap<K, V> headMap(K to, boolean hasTo) {
        return view(null, Bound.of(to, hasTo));
    }

    @Override
    public ConcurrentNavigableMap<K, V> headMap(K to) {
        return view(null, Bound.of(to, false));
    }

    @Override
    public ConcurrentNavigableMap<K, V> tailMap(K from, boolean hasFrom) {
        return view(Bound.of(from, hasFrom), null);
    }

    @Override
    public ConcurrentNavigableMap<K, V> tailMap(K from) {
        return view(Bound.of(from, true), null);
    }

    @Override
    public ConcurrentNavigableMap<K, V> descendingMap() {
        return new ConcurrentSkipListMap<>(entries, low, high, !isDescending);
    }

    @Override
    public NavigableSet<K> keySet() {
        return new SortedKeys<>(this);
    }

    @Override
    public NavigableSet<K> navigableKeySet() {
        return keySet();
    }

    @Override
    public NavigableSet<K> descendingKeySet() {
        return descendingMap().keySet();
    }

    @Override
    public Collection<V> values() {
        return new MapViews.Values<>(this, () -> traverse(Entry::getValue));
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new MapViews.Entries<>(this, () -> traverse(entry -> entry));
    }

    @Override
    public void clear() {
        Iterator<K> keys = traverse(Entry::getKey);
        keys.forEachRemaining(key -> entries.update(key, null, old -> true));
    }

    @Override
    public ConcurrentSkipListMap<K, V> clone() {
        return new ConcurrentSkipListMap<>(this);
    }

    /** A weakly consistent iterator, which fetches each entry one call early. */
    final <T> Iterator<T> traverse(Function<Entry<K, V>, T> part) {
        return new Iterator<>() {
            private Entry<K, V> upcoming = nearest(null, true);
            private K returned;

            @Override
            public boolean hasNext() {
                return upcoming != null;
            }

            @Override
            public T next() {
                T item = part.apply(present(upcoming));
                returned = upcoming.getKey();
                upcoming = nearest(Bound.of(returned, false), true);
                return item;
            }

            @Override
            public void remove() {
                if (returned == null) {
                    throw new IllegalStateException();
                }
                entries.update(returned, null, old -> true);
                returned = null;
            }
        };
    }
}
