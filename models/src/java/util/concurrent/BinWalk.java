package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Machine;
import java.util.concurrent.Bins.Node;

/**
 * A walk through the bins. Instead of a step for each bin, it takes one to aim at the next that
 * is in use and one to get there, and may or may not notice bins that have filled in between.
 */
final class BinWalk<K, V> {
    private final Bins<K, V> bins;
    private int capacity;
    private int aim;
    private Node<K, V> lone;
    /** The bin that it is in, or has passed last. */
    int bin = -1;
    Node<K, V> node;

    BinWalk(Bins<K, V> bins) {
        this.bins = bins;
    }

    /** The first node with a value from this one on. */
    private Node<K, V> withValue(Node<K, V> from) {
        Node<K, V> node = from;
        while (node != null && node.value == null) {
            node = node.next;
        }
        return node;
    }

    /** Goes to the next node, which is null at the end. */
    void advance() {
        boolean isSettled = followOrAim();
        while (!isSettled) {
            isSettled = arrive();
        }
    }

    /** Goes to the first node of the next bin that is in use. */
    void skipBin() {
        node = null;
        advance();
    }

    @Atomic
    private boolean followOrAim() {
        if (capacity == 0) {
            capacity = bins.capacity();
            aim();
            lone = bins.isOrderUnknown && aim < capacity ? withValue(bins.table[aim]) : null;
        }
        checkOrder();
        node = node == null ? null : withValue(node.next);
        aim();
        return node != null || capacity == 0;
    }

    private void aim() {
        aim = bin + 1;
        while (aim < capacity && withValue(bins.table[aim]) == null) {
            aim++;
        }
    }

    @Atomic
    private boolean arrive() {
        checkOrder();
        while (++bin < aim) {
            node = withValue(bins.table[bin]);
            if (node != null && Machine.choose(0, 1) == 1) {
                return true;
            }
        }
        node = bin < capacity ? withValue(bins.table[bin]) : null;
        aim();
        return node != null || bin == capacity;
    }

    /** Only an entry that is alone from start to end has a sure place. */
    private void checkOrder() {
        if (capacity != bins.capacity()) {
            Machine.unsupported("a ConcurrentHashMap that grows while it is traversed");
        }
        if (!bins.isOrderUnknown || bins.entries == 0) {
            return;
        }
        if (bins.entries > 1 || lone == null || withValue(bins.binOf(lone.hash)) != lone) {
            Machine.doubt("the order of a ConcurrentHashMap's entries depends on identity "
                    + "hashes or on collisions; give its keys a hashCode of their own");
        }
    }
}
