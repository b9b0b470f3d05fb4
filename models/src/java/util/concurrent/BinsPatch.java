package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Hashing;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.HashMapPatch;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap.Node;

/**
 * A key with an identity hash code may share a bin with any other, or not. That shows in the order
 * of a traversal, and in whether an update waits for a function that holds a bin's lock.
 */
@Patch("java.util.concurrent.ConcurrentHashMap")
final class BinsPatch {
    /** How many of the user's functions are running, and the key of the last. */
    private int running;
    private Object runningKey;
    private boolean runsOnIdentity;
    /** Whether its bins are being emptied in an unknown order. */
    private volatile boolean isClearing;
    private volatile Node<Object, Object>[] table;

    private native void originalClear();

    private native Object originalComputeIfAbsent(Object key, Object function);

    private native Object originalComputeIfPresent(Object key, Object function);

    private native Object originalCompute(Object key, Object function);

    private native Object originalMerge(Object key, Object value, Object function);

    @Replace
    Object computeIfAbsent(Object key, Object function) {
        boolean isWatched = begin(key, function);
        try {
            return originalComputeIfAbsent(key, function);
        } finally {
            end(isWatched);
        }
    }

    @Replace
    Object computeIfPresent(Object key, Object function) {
        boolean isWatched = begin(key, function);
        try {
            return originalComputeIfPresent(key, function);
        } finally {
            end(isWatched);
        }
    }

    @Replace
    Object compute(Object key, Object function) {
        boolean isWatched = begin(key, function);
        try {
            return originalCompute(key, function);
        } finally {
            end(isWatched);
        }
    }

    @Replace
    Object merge(Object key, Object value, Object function) {
        boolean isWatched = begin(key, function);
        try {
            return originalMerge(key, value, function);
        } finally {
            end(isWatched);
        }
    }

    @Before
    void putVal(Object key, Object value, boolean onlyIfAbsent) {
        begin(key, null);
    }

    @Before
    void replaceNode(Object key, Object value, Object expected) {
        begin(key, null);
    }

    @Replace
    void clear() {
        boolean isWatched = Machine.isKnown("marksKeys") && hasUnknownOrder(table, null, null);
        if (isWatched) {
            setClearing(true);
        }
        originalClear();
        if (isWatched) {
            setClearing(false);
        }
    }

    private void setClearing(boolean is) {
        Machine.makeKnown("clearsBins");
        isClearing = is;
    }

    @Before("get")
    void lookUp(Object key) {
        if (Machine.isKnown("clearsBins") && isClearing) {
            HashMapPatch.doubtOrder();
        }
    }

    /**
     * Whether there are several keys, of which one is placed by its identity. Two nodes count too,
     * which may be null, or have left the table.
     */
    @Atomic
    static boolean hasUnknownOrder(
            Node<Object, Object>[] bins, Node<Object, Object> one, Node<Object, Object> other) {
        Node<Object, Object> first = one == null ? other : one;
        boolean isUnknown = other != null && areUnordered(first, other);
        while (bins != null) {
            Node<Object, Object>[] larger = null;
            for (int i = 0; i < bins.length; i++) {
                var node = ConcurrentHashMap.tabAt(bins, i);
                if (node instanceof ConcurrentHashMap.ForwardingNode<Object, Object> moved) {
                    larger = moved.nextTable;
                    continue;
                }
                for (; node != null; node = node.next) {
                    first = first == null ? node : first;
                    isUnknown |= areUnordered(first, node);
                }
            }
            bins = larger;
        }
        return isUnknown;
    }

    private static boolean areUnordered(Node<Object, Object> one, Node<Object, Object> other) {
        return one.key != other.key
                && (Hashing.isByIdentity(one.hash) || Hashing.isByIdentity(other.hash));
    }

    /** After each step of a traversal. Gives the first node that it has seen, if that matters. */
    static Node<Object, Object> watch(Node<Object, Object>[] bins,
            Node<Object, Object> firstSeen, Node<Object, Object> node) {
        if (!Machine.isKnown("marksBins")) {
            return null;
        }
        if (hasUnknownOrder(bins, firstSeen, node)) {
            HashMapPatch.doubtOrder();
        }
        return firstSeen == null || node == null ? node : firstSeen;
    }

    /** The bytecode would add up stand-ins, here and in the entries and views. */
    @Replace("hashCode")
    static int sum(ConcurrentHashMap<?, ?> self) {
        return ViewPatch.sum(new ConcurrentHashMap.EntrySetView<>(self));
    }

    private boolean begin(Object key, Object function) {
        lookUp(key);
        if (!Machine.isKnown("marksKeys") || !Machine.isKnown("computesInBins") || key == null) {
            return false;
        }
        boolean isUsers = function != null && ClassPatch.of(function.getClass()).isUsers;
        enter(key, Hashing.isByIdentity(Hashing.codeOf(key)), isUsers);
        return isUsers;
    }

    @Atomic
    private void enter(Object key, boolean isByIdentity, boolean isUsers) {
        if (running > 0 && (isByIdentity || runsOnIdentity) && key != runningKey) {
            Machine.doubt("a key with an identity hash code may have to wait for a function of "
                    + "another key, or not; define hashCode, or use an id");
        }
        if (isUsers) {
            running++;
            runningKey = key;
            runsOnIdentity |= isByIdentity;
        }
    }

    @Atomic
    private void end(boolean isWatched) {
        if (isWatched && --running == 0) {
            runningKey = null;
            runsOnIdentity = false;
        }
    }

    /** The calls that may come to a ConcurrentHashMap. */
    @From({"program", "library"})
    @Patch({"java.util.Map", "java.util.concurrent.ConcurrentMap",
        "java.util.concurrent.ConcurrentHashMap"})
    static final class CallPatch {
        @Before({"compute", "computeIfAbsent", "computeIfPresent", "merge"})
        static void compute() {
            Machine.makeKnown("computesInBins");
        }
    }

    /** The keys, or the entries. */
    @Patch({"java.util.concurrent.ConcurrentHashMap$KeySetView",
        "java.util.concurrent.ConcurrentHashMap$EntrySetView"})
    static final class ViewPatch {
        @Replace("hashCode")
        static int sum(Iterable<?> self) {
            int sum = 0;
            for (Object element : self) {
                sum += element.hashCode();
            }
            return sum;
        }
    }

    /** A key with its value. */
    @Patch({"java.util.concurrent.ConcurrentHashMap$Node",
        "java.util.concurrent.ConcurrentHashMap$MapEntry"})
    static final class EntryPatch {
        @Replace("hashCode")
        static int mix(Map.Entry<?, ?> self) {
            return self.getKey().hashCode() ^ self.getValue().hashCode();
        }
    }

    /** What every traversal uses. */
    @Patch("java.util.concurrent.ConcurrentHashMap$Traverser")
    static final class TraverserPatch {
        private Node<Object, Object>[] tab;
        private Node<Object, Object> firstSeen;

        private native Node<Object, Object> originalAdvance();

        @Replace
        Object advance() {
            Node<Object, Object> node = originalAdvance();
            firstSeen = watch(tab, firstSeen, node);
            return node;
        }
    }

    /** The bulk operations have their own traversal. */
    @Patch("java.util.concurrent.ConcurrentHashMap$BulkTask")
    static final class BulkPatch {
        private Node<Object, Object>[] tab;
        private Node<Object, Object> firstSeen;

        private native Node<Object, Object> originalAdvance();

        @Replace
        Object advance() {
            Node<Object, Object> node = originalAdvance();
            firstSeen = watch(tab, firstSeen, node);
            return node;
        }
    }
}
