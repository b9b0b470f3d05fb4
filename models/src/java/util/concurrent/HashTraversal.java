package java.util.concurrent;

import java.util.Enumeration;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;

/** Iterates over a ConcurrentHashMap. It finds each node one call early, but not its value. */
final class HashTraversal<K, V, T> implements Iterator<T>, Enumeration<T> {
    private final ConcurrentHashMap<K, V> map;
    private final BinWalk<K, V> walk;
    private final Function<Bins.Node<K, V>, T> part;
    private K returned;

    HashTraversal(ConcurrentHashMap<K, V> map, BinWalk<K, V> walk,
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
