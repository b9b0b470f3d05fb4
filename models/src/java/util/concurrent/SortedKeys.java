package java.util.concurrent;

import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;

/** The keys of a ConcurrentSkipListMap. */
final class SortedKeys<K, V> extends MapViews.SetView<K, V, K> implements NavigableSet<K> {
    private final ConcurrentSkipListMap<K, V> sorted;

    SortedKeys(ConcurrentSkipListMap<K, V> map) {
        super(map);
        sorted = map;
    }

    @Override
    public boolean contains(Object key) {
        return sorted.containsKey(key);
    }

    @Override
    public boolean remove(Object key) {
        return sorted.remove(key) != null;
    }

    @Override
    public Iterator<K> iterator() {
        return sorted.traverse(Map.Entry::getKey);
    }

    @Override
    public Iterator<K> descendingIterator() {
        return descendingSet().iterator();
    }

    @Override
    public NavigableSet<K> descendingSet() {
        return sorted.descendingKeySet();
    }

    @Override
    public Comparator<? super K> comparator() {
        return sorted.comparator();
    }

    @Override
    public K lower(K key) {
        return sorted.lowerKey(key);
    }

    @Override
    public K floor(K key) {
        return sorted.floorKey(key);
    }

    @Override
    public K ceiling(K key) {
        return sorted.ceilingKey(key);
    }

    @Override
    public K higher(K key) {
        return sorted.higherKey(key);
    }

    @Override
    public K first() {
        return sorted.firstKey();
    }

    @Override
    public K pollFirst() {
        return ConcurrentSkipListMap.keyOf(sorted.pollFirstEntry());
    }

    @Override
    public K last() {
        return sorted.lastKey();
    }

    @Override
    public K pollLast() {
        return ConcurrentSkipListMap.keyOf(sorted.pollLastEntry());
    }

    @Override
    public NavigableSet<K> subSet(K from, boolean hasFrom, K to, boolean hasTo) {
        return sorted.subMap(from, hasFrom, to, hasTo).keySet();
    }

    @Override
    public NavigableSet<K> subSet(K from, K to) {
        return sorted.subMap(from, to).keySet();
    }

    @Override
    public NavigableSet<K> headSet(K to, boolean hasTo) {
        return sorted.headMap(to, hasTo).keySet();
    }

    @Override
    public NavigableSet<K> headSet(K to) {
        return sorted.headMap(to).keySet();
    }

    @Override
    public NavigableSet<K> tailSet(K from, boolean hasFrom) {
        return sorted.tailMap(from, hasFrom).keySet();
    }

    @Override
    public NavigableSet<K> tailSet(K from) {
        return sorted.tailMap(from).keySet();
    }
}
