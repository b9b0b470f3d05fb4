package java.util;

import basl.model.Hashing;
import basl.model.Machine;
import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The JDK's class calls hashCode in each method, so no patch could keep its look-ups exact. */
public class Hashtable<K, V> extends Dictionary<K, V>
        implements Map<K, V>, Cloneable, Serializable {
    private final float loadFactor;
    private Node<K, V>[] table;
    int count;
    private int changes;

    static final class Node<K, V> extends AbstractMap.SimpleEntry<K, V> {
        final int hash;
        Node<K, V> next;

        Node(int hash, K key, V value) {
            super(key, value);
            this.hash = hash;
        }

        @Override
        public V setValue(V value) {
            return super.setValue(Objects.requireNonNull(value));
        }
    }

    public Hashtable() {
        this(11);
    }

    public Hashtable(int capacity) {
        this(capacity, 0.75f);
    }

    public Hashtable(int capacity, float loadFactor) {
        if (capacity < 0) {
            throw new IllegalArgumentException("Illegal Capacity: " + capacity);
        }
        if (!(loadFactor > 0)) {
            throw new IllegalArgumentException("Illegal Load");
        }
        this.loadFactor = loadFactor;
        table = newTable(Math.max(capacity, 1));
    }

    public Hashtable(Map<? extends K, ? extends V> map) {
        this(Math.max(2 * map.size(), 11));
        putAll(map);
    }

    @SuppressWarnings("unchecked")
    private Node<K, V>[] newTable(int length) {
        return (Node<K, V>[]) new Node<?, ?>[length];
    }

    private int bucketOf(int hash) {
        return (hash & Integer.MAX_VALUE) % table.length;
    }

    Node<K, V> find(Object key) {
        return find(key, Hashing.codeOf(key));
    }

    private Node<K, V> find(Object key, int hash) {
        Node<K, V> node = table[bucketOf(hash)];
        while (node != null && !(node.hash == hash && node.getKey().equals(key))) {
            node = node.next;
        }
        return node;
    }

    private V valueOf(Node<K, V> node) {
        return node == null ? null : node.getValue();
    }

    private void link(Node<K, V> node) {
        node.next = table[bucketOf(node.hash)];
        table[bucketOf(node.hash)] = node;
    }

    private void unlink(Node<K, V> node) {
        Node<K, V> before = table[bucketOf(node.hash)];
        if (before == node) {
            table[bucketOf(node.hash)] = node.next;
        } else {
            while (before.next != node) {
                before = before.next;
            }
            before.next = node.next;
        }
        count--;
        changes++;
    }

    /** Sets the value of a key, whose node may be absent. A null value removes it. */
    V store(Node<K, V> node, K key, V value) {
        if (node != null && value != null) {
            node.setValue(value);
        } else if (node != null) {
            unlink(node);
        } else if (value != null) {
            if (count >= (int) (table.length * loadFactor)) {
                grow();
            }
            link(new Node<>(Hashing.codeOf(key), key, value));
            count++;
            changes++;
        }
        return value;
    }

    private void grow() {
        Node<K, V>[] old = table;
        table = newTable(2 * old.length + 1);
        for (int i = old.length - 1; i >= 0; i--) {
            while (old[i] != null) {
                Node<K, V> node = old[i];
                old[i] = node.next;
                link(node);
            }
        }
    }

    private <T> T unlessChanged(int expected, T result) {
        if (changes != expected) {
            throw new ConcurrentModificationException();
        }
        return result;
    }

    @Override
    public synchronized int size() {
        return count;
    }

    @Override
    public synchronized boolean isEmpty() {
        return count == 0;
    }

    @Override
    public synchronized V get(Object key) {
        return valueOf(find(key));
    }

    @Override
    public synchronized V getOrDefault(Object key, V otherwise) {
        V value = get(key);
        return value == null ? otherwise : value;
    }

    @Override
    public synchronized boolean containsKey(Object key) {
        return find(key) != null;
    }

    public synchronized boolean contains(Object value) {
        Objects.requireNonNull(value);
        for (Node<K, V> first : table) {
            for (Node<K, V> node = first; node != null; node = node.next) {
                if (node.getValue().equals(value)) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public boolean containsValue(Object value) {
        return contains(value);
    }

    @Override
    public synchronized V put(K key, V value) {
        Node<K, V> node = find(key);
        V old = valueOf(node);
        store(node, key, Objects.requireNonNull(value));
        return old;
    }

    @Override
    public synchronized void putAll(Map<? extends K, ? extends V> map) {
        for (Map.Entry<? extends K, ? extends V> entry : map.entrySet()) {
            put(entry.getKey(), entry.getValue());
        }
    }

    @Override
    public synchronized V putIfAbsent(K key, V value) {
        Objects.requireNonNull(value);
        V old = valueOf(find(key));
        if (old == null) {
            store(null, key, value);
        }
        return old;
    }

    @Override
    public synchronized V remove(Object key) {
        Node<K, V> node = find(key);
        store(node, null, null);
        return valueOf(node);
    }

    @Override
    public synchronized boolean remove(Object key, Object value) {
        Node<K, V> node = find(key);
        boolean isMatch = value.equals(valueOf(node));
        if (isMatch) {
            unlink(node);
        }
        return isMatch;
    }

    @Override
    public synchronized V replace(K key, V value) {
        Objects.requireNonNull(value);
        Node<K, V> node = find(key);
        return node == null ? null : node.setValue(value);
    }

    @Override
    public synchronized boolean replace(K key, V expected, V value) {
        Objects.requireNonNull(value);
        Node<K, V> node = find(key);
        boolean isMatch = expected.equals(valueOf(node));
        if (isMatch) {
            node.setValue(value);
        }
        return isMatch;
    }

    private V update(K key, Function<V, ? extends V> function) {
        Node<K, V> node = find(key);
        return store(node, key, unlessChanged(changes, function.apply(valueOf(node))));
    }

    @Override
    public synchronized V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        Objects.requireNonNull(function);
        return update(key, old -> old == null ? function.apply(key) : old);
    }

    @Override
    public synchronized V computeIfPresent(
            K key, BiFunction<? super K, ? super V, ? extends V> function) {
        Objects.requireNonNull(function);
        return update(key, old -> old == null ? null : function.apply(key, old));
    }

    @Override
    public synchronized V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return update(key, old -> function.apply(key, old));
    }

    @Override
    public synchronized V merge(
            K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        Objects.requireNonNull(function);
        return update(key, old -> old == null ? value : function.apply(old, value));
    }

    @Override
    public synchronized void clear() {
        table = newTable(table.length);
        count = 0;
        changes++;
    }

    /** Unlike the iterators, this goes up the table. */
    private void visit(Function<Node<K, V>, ?> visitor) {
        checkOrder();
        int expected = changes;
        for (Node<K, V> first : table) {
            for (Node<K, V> node = first; node != null; node = node.next) {
                unlessChanged(expected, visitor.apply(node));
            }
        }
    }

    @Override
    public synchronized void forEach(BiConsumer<? super K, ? super V> action) {
        Objects.requireNonNull(action);
        visit(node -> {
            action.accept(node.getKey(), node.getValue());
            return null;
        });
    }

    @Override
    public synchronized void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        Objects.requireNonNull(function);
        visit(node -> node.setValue(function.apply(node.getKey(), node.getValue())));
    }

    private void checkOrder() {
        for (Node<K, V> first : table) {
            for (Node<K, V> node = first; node != null; node = node.next) {
                if (count > 1 && Hashing.isByIdentity(node.hash)) {
                    HashMapPatch.doubtOrder();
                }
            }
        }
    }

    /** Takes no lock between elements. As an Enumeration, it does not notice changes. */
    final class Cursor<T> implements Iterator<T>, Enumeration<T> {
        private final Function<Node<K, V>, T> part;
        private final Node<K, V>[] buckets = count == 0 ? newTable(0) : table;
        private int bucket = buckets.length;
        private int expected = changes;
        private Node<K, V> coming;
        private Node<K, V> last;

        Cursor(Function<Node<K, V>, T> part) {
            this.part = part;
            checkOrder();
        }

        @Override
        public boolean hasMoreElements() {
            while (coming == null && bucket > 0) {
                coming = buckets[--bucket];
            }
            return coming != null;
        }

        @Override
        public T nextElement() {
            if (!hasMoreElements()) {
                throw new NoSuchElementException("Hashtable Enumerator");
            }
            last = coming;
            coming = coming.next;
            return part.apply(last);
        }

        @Override
        public boolean hasNext() {
            return hasMoreElements();
        }

        @Override
        public T next() {
            unlessChanged(expected, null);
            return nextElement();
        }

        @Override
        public void remove() {
            if (last == null) {
                throw new IllegalStateException("Hashtable Enumerator");
            }
            synchronized (Hashtable.this) {
                unlink(unlessChanged(expected, last));
                expected = changes;
                last = null;
            }
        }
    }

    @Override
    public synchronized Enumeration<K> keys() {
        return new Cursor<>(Node::getKey);
    }

    @Override
    public synchronized Enumeration<V> elements() {
        return new Cursor<>(Node::getValue);
    }

    @Override
    public Set<K> keySet() {
        return Collections.synchronizedSet(new HashtableViews.Keys<>(this), this);
    }

    @Override
    public Set<Map.Entry<K, V>> entrySet() {
        return Collections.synchronizedSet(new HashtableViews.Entries<>(this), this);
    }

    @Override
    public Collection<V> values() {
        return Collections.synchronizedCollection(new HashtableViews.Values<>(this), this);
    }

    @Override
    @SuppressWarnings("unchecked")
    public synchronized Object clone() {
        Hashtable<K, V> copy = (Hashtable<K, V>) Machine.copy(this);
        copy.table = newTable(table.length);
        for (int i = 0; i < table.length; i++) {
            copy.table[i] = copyChain(table[i]);
        }
        return copy;
    }

    private Node<K, V> copyChain(Node<K, V> first) {
        if (first == null) {
            return null;
        }
        Node<K, V> copy = new Node<>(first.hash, first.getKey(), first.getValue());
        copy.next = copyChain(first.next);
        return copy;
    }

    @Override
    public synchronized boolean equals(Object other) {
        return other == this || other instanceof Map<?, ?> map && map.size() == count
                && map.entrySet().containsAll(entrySet());
    }

    @Override
    public synchronized int hashCode() {
        return entrySet().hashCode();
    }

    @Override
    public synchronized String toString() {
        String entries = entrySet().toString();
        return "{" + entries.substring(1, entries.length() - 1) + "}";
    }
}
