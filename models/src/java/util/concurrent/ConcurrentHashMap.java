package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A map whose operations on one key are atomic, and whose size and traversals are not. */
public class ConcurrentHashMap<K, V> extends AbstractMap<K, V>
        implements ConcurrentMap<K, V>, Serializable {
    private final Bins<K, V> bins;

    public ConcurrentHashMap() {
        bins = new Bins<>(this, 0);
    }

    public ConcurrentHashMap(int capacity) {
        this(capacity, 0.75f, 1);
    }

    public ConcurrentHashMap(int capacity, float loadFactor) {
        this(capacity, loadFactor, 1);
    }

    public ConcurrentHashMap(int capacity, float loadFactor, int concurrency) {
        if (!(loadFactor > 0) || capacity < 0 || concurrency <= 0) {
            throw new IllegalArgumentException();
        }
        bins = new Bins<>(this, (long) (1.0 + Math.max(capacity, concurrency) / loadFactor));
    }

    public ConcurrentHashMap(Map<? extends K, ? extends V> entries) {
        bins = new Bins<>(this, Bins.DEFAULT_CAPACITY);
        putAll(entries);
    }

    public static <K> KeySetView<K, Boolean> newKeySet() {
        return new KeySetView<>(new ConcurrentHashMap<>(), true);
    }

    public static <K> KeySetView<K, Boolean> newKeySet(int capacity) {
        return new KeySetView<>(new ConcurrentHashMap<>(capacity), true);
    }

    @SuppressWarnings("unchecked")
    private Probe<K, V> probe(Object key) {
        return new Probe<>((K) key);
    }

    private V read(Probe<K, V> probe) {
        V value = bins.get(probe);
        return probe.compare() ? read(probe) : value;
    }

    /** The old value. A null value removes. */
    private V update(Probe<K, V> probe, V value, int condition) {
        V old;
        do {
            old = bins.update(probe, value, condition);
        } while (probe.compare());
        account(probe);
        return old;
    }

    /** The value afterwards. */
    private V computeWhen(int condition, K key, Function<V, ? extends V> function) {
        Probe<K, V> probe = probe(key);
        V value;
        do {
            value = bins.claim(probe, condition);
        } while (probe.compare());
        if (probe.claimed == null) {
            return value;
        }
        try {
            value = function.apply(value);
        } finally {
            bins.release(probe, value);
        }
        account(probe);
        return value;
    }

    private void account(Probe<K, V> probe) {
        if (probe.change != 0) {
            bins.addToCount(probe.change);
        }
        if (probe.isCrowded) {
            bins.growIfCrowded();
        }
    }

    /** Changes the key's value if it equals the one expected. */
    private boolean exchange(Object key, Object expected, V value) {
        Probe<K, V> probe = probe(key);
        probe.expected = expected;
        while (true) {
            V old = update(probe, value, Probe.SAME);
            if (old == probe.expected) {
                return true;
            }
            if (old == null || !expected.equals(old)) {
                return false;
            }
            probe.expected = old;
        }
    }

    @Override
    public int size() {
        return bins.count();
    }

    public long mappingCount() {
        return bins.count();
    }

    @Override
    public boolean isEmpty() {
        return bins.count() == 0;
    }

    @Override
    public V get(Object key) {
        return read(probe(key));
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public boolean containsValue(Object value) {
        return super.containsValue(Objects.requireNonNull(value));
    }

    public boolean contains(Object value) {
        return containsValue(value);
    }

    @Override
    public V put(K key, V value) {
        return update(probe(key), Objects.requireNonNull(value), Probe.ANY);
    }

    @Override
    public V putIfAbsent(K key, V value) {
        return update(probe(key), Objects.requireNonNull(value), Probe.ABSENT);
    }

    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        bins.makeRoomFor(entries.size());
        for (Entry<? extends K, ? extends V> entry : entries.entrySet()) {
            V value = Objects.requireNonNull(entry.getValue());
            update(probe(entry.getKey()), value, Probe.ANY);
        }
    }

    @Override
    public V replace(K key, V value) {
        return update(probe(key), Objects.requireNonNull(value), Probe.PRESENT);
    }

    @Override
    public boolean replace(K key, V expected, V value) {
        return exchange(key, Objects.requireNonNull(expected), Objects.requireNonNull(value));
    }

    @Override
    public V remove(Object key) {
        return update(probe(key), null, Probe.PRESENT);
    }

    @Override
    public boolean remove(Object key, Object value) {
        Objects.requireNonNull(key);
        return value != null && exchange(key, value, null);
    }

    @Override
    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        Objects.requireNonNull(function);
        return computeWhen(Probe.ABSENT, key, old -> function.apply(key));
    }

    @Override
    public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        Objects.requireNonNull(function);
        return computeWhen(Probe.PRESENT, key, old -> function.apply(key, old));
    }

    @Override
    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        Objects.requireNonNull(function);
        return computeWhen(Probe.ANY, key, old -> function.apply(key, old));
    }

    @Override
    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        Objects.requireNonNull(value);
        Objects.requireNonNull(function);
        return computeWhen(
                Probe.ANY, key, old -> old == null ? value : function.apply(old, value));
    }

    @Override
    public void clear() {
        int removed = 0;
        BinWalk<K, V> walk = new BinWalk<>(bins);
        for (walk.skipBin(); walk.node != null; walk.skipBin()) {
            removed += bins.clear(walk.bin);
        }
        bins.addToCount(-removed);
    }

    @Override
    public KeySetView<K, V> keySet() {
        return new KeySetView<>(this, null);
    }

    public KeySetView<K, V> keySet(V value) {
        return new KeySetView<>(this, Objects.requireNonNull(value));
    }

    @Override
    public Collection<V> values() {
        return new MapViews.Values<>(this, () -> traverse(node -> node.value));
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new MapViews.Entries<>(this, () -> traverse(this::writableEntry));
    }

    private Entry<K, V> writableEntry(Bins.Node<K, V> node) {
        return new SimpleEntry<>(node.key, node.value) {
            @Override
            public V setValue(V value) {
                put(getKey(), value);
                return super.setValue(value);
            }
        };
    }

    public Enumeration<K> keys() {
        return traverse(node -> node.key);
    }

    public Enumeration<V> elements() {
        return traverse(node -> node.value);
    }

    final <T> HashTraversal<K, V, T> traverse(Function<Bins.Node<K, V>, T> part) {
        return new HashTraversal<>(this, new BinWalk<>(bins), part);
    }

    /** The keys of a map. One that is added gets a fixed value. */
    public static class KeySetView<K, V> extends MapViews.SetView<K, V, K> {
        private final V value;

        KeySetView(ConcurrentHashMap<K, V> map, V value) {
            super(map);
            this.value = value;
        }

        public V getMappedValue() {
            return value;
        }

        public ConcurrentHashMap<K, V> getMap() {
            return (ConcurrentHashMap<K, V>) map;
        }

        @Override
        public boolean add(K key) {
            if (value == null) {
                throw new UnsupportedOperationException();
            }
            return map.putIfAbsent(key, value) == null;
        }

        @Override
        public boolean contains(Object key) {
            return map.containsKey(key);
        }

        @Override
        public boolean remove(Object key) {
            return map.remove(key) != null;
        }

        /** Which side is traversed decides whose idea of equality counts. */
        @Override
        public boolean removeAll(Collection<?> keys) {
            int capacity = getMap().bins.capacity();
            if (Objects.requireNonNull(keys) instanceof Set && keys.size() > capacity) {
                return removeIf(keys::contains);
            }
            boolean isChanged = false;
            for (Object key : keys) {
                isChanged |= capacity > 0 && remove(key);
            }
            return isChanged;
        }

        @Override
        public Iterator<K> iterator() {
            return getMap().traverse(node -> node.key);
        }
    }
}
