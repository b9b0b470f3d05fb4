package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractCollection;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Predicate;

/** A concurrent map as collections. */
final class MapViews {
    private MapViews() {}

    private static int characteristics(Map<?, ?> map) {
        int order = map instanceof SortedMap ? Spliterator.ORDERED : 0;
        return order | Spliterator.CONCURRENT | Spliterator.NONNULL;
    }

    abstract static class SetView<K, V, T> extends AbstractSet<T> implements Serializable {
        final ConcurrentMap<K, V> map;

        SetView(ConcurrentMap<K, V> map) {
            this.map = map;
        }

        @Override
        public int size() {
            return map.size();
        }

        @Override
        public boolean isEmpty() {
            return map.isEmpty();
        }

        @Override
        public void clear() {
            map.clear();
        }

        @Override
        public Spliterator<T> spliterator() {
            return Spliterators.spliterator(this, characteristics(map) | Spliterator.DISTINCT);
        }
    }

    static final class Entries<K, V> extends SetView<K, V, Map.Entry<K, V>> {
        private final Iterable<Map.Entry<K, V>> entries;

        Entries(ConcurrentMap<K, V> map, Iterable<Map.Entry<K, V>> entries) {
            super(map);
            this.entries = entries;
        }

        @Override
        public boolean add(Map.Entry<K, V> entry) {
            if (map instanceof SortedMap) {
                throw new UnsupportedOperationException();
            }
            return map.put(entry.getKey(), entry.getValue()) == null;
        }

        @Override
        public boolean contains(Object item) {
            return item instanceof Map.Entry<?, ?> entry && entry.getKey() != null
                    && entry.getValue() != null && entry.getValue().equals(map.get(entry.getKey()));
        }

        @Override
        public boolean remove(Object item) {
            return item instanceof Map.Entry<?, ?> entry && entry.getKey() != null
                    && map.remove(entry.getKey(), entry.getValue());
        }

        /** An entry whose value has changed since it was tested stays. */
        @Override
        public boolean removeIf(Predicate<? super Map.Entry<K, V>> filter) {
            Objects.requireNonNull(filter);
            boolean isChanged = false;
            for (Map.Entry<K, V> entry : this) {
                isChanged |= filter.test(entry) && remove(entry);
            }
            return isChanged;
        }

        @Override
        public Iterator<Map.Entry<K, V>> iterator() {
            return entries.iterator();
        }
    }

    static final class Values<K, V> extends AbstractCollection<V> implements Serializable {
        private final ConcurrentMap<K, V> map;
        private final Iterable<V> values;

        Values(ConcurrentMap<K, V> map, Iterable<V> values) {
            this.map = map;
            this.values = values;
        }

        @Override
        public int size() {
            return map.size();
        }

        @Override
        public boolean isEmpty() {
            return map.isEmpty();
        }

        @Override
        public void clear() {
            map.clear();
        }

        @Override
        public boolean contains(Object value) {
            return map.containsValue(value);
        }

        @Override
        public boolean removeIf(Predicate<? super V> filter) {
            Objects.requireNonNull(filter);
            return map.entrySet().removeIf(entry -> filter.test(entry.getValue()));
        }

        @Override
        public Iterator<V> iterator() {
            return values.iterator();
        }

        @Override
        public Spliterator<V> spliterator() {
            return Spliterators.spliterator(this, characteristics(map));
        }
    }
}
