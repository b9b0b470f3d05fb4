package java.util.concurrent;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Hashing;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.HashMapPatch;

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
    private volatile ConcurrentHashMap.Node<Object, Object>[] table;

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
        boolean isWatched = Machine.isKnown("marksKeys") && hasUnknownOrder(table);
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

    /** Whether there are several keys, of which one is placed by its identity. */
    @Atomic
    static boolean hasUnknownOrder(ConcurrentHashMap.Node<Object, Object>[] bins) {
        int count = 0;
        boolean isByIdentity = false;
        for (int i = 0; bins != null && i < bins.length; i++) {
            for (var node = ConcurrentHashMap.tabAt(bins, i); node != null; node = node.next) {
                count++;
                isByIdentity |= Hashing.isByIdentity(node.hash);
            }
        }
        return count > 1 && isByIdentity;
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

    /** What every traversal uses. */
    @Patch("java.util.concurrent.ConcurrentHashMap$Traverser")
    static final class TraverserPatch {
        private ConcurrentHashMap.Node<Object, Object>[] tab;
        private boolean hasSeenAny;
        private boolean hasSeenIdentity;

        private native ConcurrentHashMap.Node<?, ?> originalAdvance();

        @Replace
        Object advance() {
            ConcurrentHashMap.Node<?, ?> node = originalAdvance();
            if (Machine.isKnown("marksKeys") && node != null) {
                hasSeenIdentity |= Hashing.isByIdentity(node.hash);
                if (hasSeenAny ? hasSeenIdentity : hasUnknownOrder(tab)) {
                    HashMapPatch.doubtOrder();
                }
                hasSeenAny = true;
            }
            return node;
        }
    }

    /** The bulk operations have their own traversal. */
    @Patch("java.util.concurrent.ConcurrentHashMap$BulkTask")
    static final class BulkPatch {
        private ConcurrentHashMap.Node<Object, Object>[] tab;

        @Before
        void advance() {
            if (Machine.isKnown("marksKeys") && hasUnknownOrder(tab)) {
                HashMapPatch.doubtOrder();
            }
        }
    }
}
