package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Hashing;
import basl.model.Label;
import basl.model.Machine;

/**
 * The entries of a ConcurrentHashMap, laid out as in the real one so that they come in its order.
 * Reads never wait. Writes wait while a function runs for a key in the same bin.
 */
@Label("{map}")
final class Bins<K, V> {
    static final int DEFAULT_CAPACITY = 16;
    private static final int LARGEST_CAPACITY = 1 << 30;
    /** A longer bin makes the real map grow early or build a tree. */
    private static final int LONGEST_BIN = 8;

    final Object map;
    private final int initialCapacity;
    Node<K, V>[] table;
    int entries;
    private int claims;
    /** Like the real count, this follows a change one step later. */
    private volatile int count;
    boolean isOrderUnknown;

    /** A removed node keeps its value and its successor, for an iterator that stands on it. */
    static final class Node<K, V> {
        final int hash;
        final K key;
        /** Null while a function computes the first. */
        volatile V value;
        Node<K, V> next;
        private Thread claimant;
        /** While claimed: whether its identity hash is taken to share the bin of any other key. */
        private boolean collides;

        Node(int hash, K key) {
            this.hash = hash;
            this.key = key;
        }
    }

    Bins(Object map, long wanted) {
        this.map = map;
        initialCapacity = wanted == 0 ? 0 : powerOfTwo(wanted);
    }

    private static int powerOfTwo(long least) {
        int power = 1;
        while (power < least && power < LARGEST_CAPACITY) {
            power *= 2;
        }
        return power;
    }

    private static int threshold(int capacity) {
        return capacity - capacity / 4;
    }

    @SuppressWarnings("unchecked")
    private Node<K, V>[] newTable(int capacity) {
        return (Node<K, V>[]) new Node<?, ?>[capacity];
    }

    int count() {
        return Math.max(count, 0);
    }

    @Atomic
    void addToCount(int change) {
        count += change;
    }

    @Atomic
    int capacity() {
        return table == null ? 0 : table.length;
    }

    Node<K, V> binOf(int hash) {
        return table == null ? null : table[hash & table.length - 1];
    }

    /** The key's node. If there is none, the probe may have been left with keys to compare. */
    private Node<K, V> find(Probe<K, V> probe) {
        for (Node<K, V> node = binOf(probe.hash); node != null; node = node.next) {
            if (node.hash == probe.hash && probe.recognises(node.key)) {
                return node;
            }
        }
        return null;
    }

    @Atomic
    V get(Probe<K, V> probe) {
        Node<K, V> node = find(probe);
        return node == null ? null : node.value;
    }

    /** Changes the key's value if the old one is as the condition wants, and gives the old one. */
    @Atomic
    V update(Probe<K, V> probe, V value, int condition) {
        Node<K, V> node = find(probe);
        V old = node == null ? null : node.value;
        if (needsNoBin(probe, node, condition)) {
            return old;
        }
        enter(probe, node);
        if (probe.accepts(condition, old)) {
            store(probe, node == null && value != null ? append(probe) : node, value);
        }
        return old;
    }

    /** Whether keys have yet to be compared, or the real map would answer without its lock. */
    private boolean needsNoBin(Probe<K, V> probe, Node<K, V> node, int condition) {
        return probe.isUnsure() || condition == Probe.ABSENT && node != null && node.value != null
                && (Hashing.isByIdentity(node.hash) || node == binOf(node.hash));
    }

    /** Gives the key's value, and if that meets the condition holds its node for a function. */
    @Atomic
    V claim(Probe<K, V> probe, int condition) {
        Node<K, V> node = find(probe);
        V old = node == null ? null : node.value;
        if (needsNoBin(probe, node, condition)) {
            return old;
        }
        enter(probe, node);
        if (probe.accepts(condition, old)) {
            probe.claimed = node != null ? node : append(probe);
            probe.claimed.claimant = Thread.currentThread();
            probe.claimed.collides = Hashing.isByIdentity(probe.hash) && Machine.choose(0, 1) == 1;
            claims++;
        }
        return old;
    }

    @Atomic
    void release(Probe<K, V> probe, V value) {
        probe.claimed.claimant = null;
        probe.claimed.collides = false;
        claims--;
        store(probe, probe.claimed, value);
    }

    /** Waits for the key's bin. */
    private void enter(Probe<K, V> probe, Node<K, V> own) {
        if (claims == 0) {
            return;
        }
        boolean isByIdentity = Hashing.isByIdentity(probe.hash);
        for (Node<K, V> node = binOf(probe.hash); node != null; node = node.next) {
            if (node == own || !isByIdentity && !Hashing.isByIdentity(node.hash)) {
                awaitUnclaimed(node);
            }
        }
        if (isByIdentity || isOrderUnknown) {
            for (Node<K, V> first : table) {
                for (Node<K, V> node = first; node != null; node = node.next) {
                    allowForCollision(isByIdentity, node);
                }
            }
        }
    }

    /** Where an identity hash takes part, any node may be in the bin that a write wants. */
    private void allowForCollision(boolean isByIdentity, Node<K, V> node) {
        if (node.claimant == Thread.currentThread()) {
            Machine.doubt("a function changes its own map, whose keys may collide; "
                    + "change the map afterwards");
        } else if (node.collides) {
            awaitUnclaimed(node);
        } else if (node.claimant != null && isByIdentity && !Hashing.isByIdentity(node.hash)) {
            Machine.doubt("a key with an identity hash code may have to wait for a function "
                    + "that runs for another key; give it a hashCode of its own");
        }
    }

    private void awaitUnclaimed(Node<K, V> node) {
        if (node.claimant == Thread.currentThread()) {
            if (node.value != null || node != binOf(node.hash)) {
                Machine.unsupported("a function that changes its own bin of a ConcurrentHashMap");
            }
            throw new IllegalStateException("Recursive update");
        }
        if (node.claimant != null) {
            Machine.blame(node.claimant, true);
            Machine.await(false, map);
        }
    }

    private Node<K, V> append(Probe<K, V> probe) {
        if (table == null) {
            table = newTable(initialCapacity == 0 ? DEFAULT_CAPACITY : initialCapacity);
        }
        Node<K, V> node = new Node<>(probe.hash, probe.key);
        int length = 1;
        Node<K, V> last = binOf(node.hash);
        while (last != null && last.next != null) {
            last = last.next;
            length++;
        }
        follow(last, node.hash, node);
        isOrderUnknown |= length >= LONGEST_BIN - 1 || Hashing.isByIdentity(node.hash);
        return node;
    }

    private void follow(Node<K, V> before, int hash, Node<K, V> after) {
        if (before == null) {
            table[hash & table.length - 1] = after;
        } else {
            before.next = after;
        }
    }

    /** Null removes. */
    private void store(Probe<K, V> probe, Node<K, V> node, V value) {
        if (node == null) {
            return;
        }
        probe.change = (value == null ? 0 : 1) - (node.value == null ? 0 : 1);
        entries += probe.change;
        if (value == null) {
            unlink(node);
        } else {
            node.value = value;
        }
        probe.isCrowded = probe.change > 0 && entries >= threshold(table.length);
    }

    private void unlink(Node<K, V> node) {
        Node<K, V> before = null;
        for (Node<K, V> other = binOf(node.hash); other != node; other = other.next) {
            before = other;
        }
        follow(before, node.hash, node.next);
    }

    @Atomic
    void growIfCrowded() {
        while (entries >= threshold(table.length)) {
            grow();
        }
    }

    @Atomic
    void makeRoomFor(int size) {
        int wanted = powerOfTwo(size + size / 2 + 1L);
        if (table == null) {
            table = newTable(Math.max(wanted, initialCapacity));
        }
        while (wanted > threshold(table.length)) {
            grow();
        }
    }

    /** Splits each bin in two. Its last run of nodes keeps its order, and the rest are reversed. */
    private void grow() {
        Node<K, V>[] old = table;
        for (Node<K, V> first : old) {
            for (Node<K, V> node = first; node != null; node = node.next) {
                if (node.claimant == Thread.currentThread()) {
                    Machine.unsupported("a function that makes its own ConcurrentHashMap grow");
                }
                awaitUnclaimed(node);
            }
        }
        table = newTable(2 * old.length);
        for (Node<K, V> first : old) {
            Node<K, V> run = first;
            for (Node<K, V> node = first; node != null; node = node.next) {
                run = ((node.hash ^ run.hash) & old.length) == 0 ? run : node;
            }
            if (run != null) {
                follow(null, run.hash, run);
            }
            Node<K, V> node = first;
            while (node != run) {
                Node<K, V> next = node.next;
                node.next = binOf(node.hash);
                follow(null, node.hash, node);
                node = next;
            }
        }
    }

    /** Empties a bin, and says how many entries went. */
    @Atomic
    int clear(int bin) {
        int before = entries;
        for (Node<K, V> node = table[bin]; node != null; node = node.next) {
            awaitUnclaimed(node);
            entries--;
        }
        table[bin] = null;
        return before - entries;
    }
}
