package java.util;

import java.util.Hashtable.Node;

/** A Hashtable as collections, which it wraps so that they take its lock. */
final class HashtableViews {
    private HashtableViews() {}

    private abstract static class View<K, V, T> extends AbstractSet<T> {
        final Hashtable<K, V> table;

        View(Hashtable<K, V> table) {
            this.table = table;
        }

        abstract T partOf(Node<K, V> node);

        abstract Node<K, V> nodeOf(Object element);

        @Override
        public Iterator<T> iterator() {
            return table.new Cursor<>(this::partOf);
        }

        @Override
        public int size() {
            return table.count;
        }

        @Override
        public boolean contains(Object element) {
            return nodeOf(element) != null;
        }

        @Override
        public boolean remove(Object element) {
            Node<K, V> node = nodeOf(element);
            table.store(node, null, null);
            return node != null;
        }

        @Override
        public void clear() {
            table.clear();
        }
    }

    static final class Keys<K, V> extends View<K, V, K> {
        Keys(Hashtable<K, V> table) {
            super(table);
        }

        @Override
        K partOf(Node<K, V> node) {
            return node.getKey();
        }

        @Override
        Node<K, V> nodeOf(Object element) {
            return table.find(element);
        }
    }

    static final class Entries<K, V> extends View<K, V, Map.Entry<K, V>> {
        Entries(Hashtable<K, V> table) {
            super(table);
        }

        @Override
        Map.Entry<K, V> partOf(Node<K, V> node) {
            return node;
        }

        @Override
        Node<K, V> nodeOf(Object element) {
            Node<K, V> node = element instanceof Map.Entry<?, ?> e ? table.find(e.getKey()) : null;
            return node != null && node.equals(element) ? node : null;
        }
    }

    static final class Values<K, V> extends AbstractCollection<V> {
        private final Hashtable<K, V> table;

        Values(Hashtable<K, V> table) {
            this.table = table;
        }

        @Override
        public Iterator<V> iterator() {
            return table.new Cursor<>(Node::getValue);
        }

        @Override
        public int size() {
            return table.count;
        }

        @Override
        public boolean contains(Object value) {
            return table.containsValue(value);
        }
    }
}
