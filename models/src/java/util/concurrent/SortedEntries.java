package java.util.concurrent;

import basl.model.Atomic;
import java.util.Comparator;
import java.util.function.Predicate;

/**
 * The entries of a ConcurrentSkipListMap, as an immutable list. Keys are compared in a snapshot,
 * outside any atomic call, and a change is tried again if the list has been replaced meanwhile.
 */
final class SortedEntries<K, V> {
    final Comparator<? super K> comparator;
    private volatile Node<K, V> first;
    /** Like the real count, this follows a change one step later. */
    private volatile int count;

    record Node<K, V>(K key, V value, Node<K, V> next) {}

    SortedEntries(Comparator<? super K> comparator) {
        this.comparator = comparator;
    }

    @SuppressWarnings("unchecked")
    int compare(Object left, K right) {
        if (comparator == null) {
            return ((Comparable<Object>) left).compareTo(right);
        }
        return comparator.compare((K) left, right);
    }

    Node<K, V> first() {
        return first;
    }

    int count() {
        return Math.max(count, 0);
    }

    V get(Object key) {
        Node<K, V> node = notBelow(first, key);
        return node != null && compare(key, node.key) == 0 ? node.value : null;
    }

    private Node<K, V> notBelow(Node<K, V> from, Object key) {
        Node<K, V> node = from;
        while (node != null && compare(key, node.key) > 0) {
            node = node.next;
        }
        return node;
    }

    /** Changes the key's value if the old one passes the test, and gives that. Null removes. */
    V update(K key, V value, Predicate<V> test) {
        while (true) {
            Node<K, V> snapshot = first;
            Node<K, V> place = notBelow(snapshot, key);
            V old = place != null && compare(key, place.key) == 0 ? place.value : null;
            if (!test.test(old) || old == value) {
                return old;
            }
            Node<K, V> rest = old == null ? place : place.next;
            if (value != null) {
                rest = new Node<>(old == null ? key : place.key, value, rest);
            }
            if (replace(snapshot, spliced(snapshot, place, rest))) {
                if (old == null || value == null) {
                    addToCount(old == null ? 1 : -1);
                }
                return old;
            }
        }
    }

    /** A copy of the nodes before the place, followed by the rest. */
    private Node<K, V> spliced(Node<K, V> from, Node<K, V> place, Node<K, V> rest) {
        Node<K, V> reversed = null;
        for (Node<K, V> node = from; node != place; node = node.next) {
            reversed = new Node<>(node.key, node.value, reversed);
        }
        Node<K, V> list = rest;
        for (Node<K, V> node = reversed; node != null; node = node.next) {
            list = new Node<>(node.key, node.value, list);
        }
        return list;
    }

    @Atomic
    private boolean replace(Node<K, V> snapshot, Node<K, V> list) {
        if (first != snapshot) {
            return false;
        }
        first = list;
        return true;
    }

    @Atomic
    private void addToCount(int change) {
        count += change;
    }
}
