package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.function.Predicate;

/** A ConcurrentHashMap as collections. */
final class HashViews {
    private static final int CHARACTERISTICS = Spliterator.CONCURRENT | Spliterator.NONNULL;

    private HashViews() {}

    /** Finds each node one call early, and reads its value when it is asked for. */
    static final class Traversal<K, V, T> implements Iterator<T>, Enumeration<T> {
        private final ConcurrentHashMap<K, V> map;
        private final Bins<K, V>.Walk walk;
        private final Function<Bins.Node<K, V>, T> part;
        private K returned;

        Traversal(ConcurrentHashMap<K, V> map, Bins<K, V>.Walk walk,
                Function<Bins.Node<K, V>, T> part) {
            this.map = map;
            this.walk = walk;
            this.part = part;
            walk.advance();
        }

        @Override
        public boolean hasNext() {
            return walk.node != null;
        }

        @Override
        public T next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            returned = walk.node.key;
            T item = part.apply(walk.node);
            walk.advance();
            return item;
        }

        @Override
        public void remove() {
            if (returned == null) {
                throw new IllegalStateException();
            }
            map.remove(returned);
            returned = null;
        }

        @Override
        public boolean hasMoreElements() {
            return hasNext();
        }

        @Override
        public T nextElement() {
            return next();
        }
    }

    abstract static class SetView<K, V, T> extends AbstractSet<T> implements Serializable {
        final ConcurrentHashMap<K, V> map;

        SetView(ConcurrentHashMap<K, V> map) {
            this.map = map;
        }

        @Override
        public int size() {
            return map.size();
        }

        @Override
        public void clear() {
            map.clear();
        }

        @Override
        public Spliterator<T> spliterator() {
            return Spliterators.spliterator(this, CHARACTERISTICS | Spliterator.DISTINCT);
        }
    }

    static final class Entries<K, V> extends SetView<K, V, Map.Entry<K, V>> {
        Entries(ConcurrentHashMap<K, V> map) {
            super(map);
        }

        @Override
        public boolean add(Map.Entry<K, V> entry) {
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
            return map.traverse(node -> new AbstractMap.SimpleEntry<>(node.key, node.value) {
                @Override
                public V setValue(V value) {
                    map.put(getKey(), value);
                    return super.setValue(value);
                }
            });
        }
    }

    static final class Values<K, V> extends AbstractCollection<V> implements Serializable {
        private final ConcurrentHashMap<K, V> map;

        Values(ConcurrentHashMap<K, V> map) {
            this.map = map;
        }

        @Override
        public int size() {
            return map.size();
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
            return map.traverse(node -> node.value);
        }

        @Override
        public Spliterator<V> spliterator() {
            return Spliterators.spliterator(this, CHARACTERISTICS);
        }
    }
}
