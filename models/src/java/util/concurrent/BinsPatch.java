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

    private boolean begin(Object key, Object function) {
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
        private boolean hasSeenAny;
        private boolean hasSeenIdentity;

        private native ConcurrentHashMap.Node<?, ?> originalAdvance();

        @Replace
        Object advance() {
            ConcurrentHashMap.Node<?, ?> node = originalAdvance();
            if (Machine.isKnown("marksKeys") && node != null) {
                hasSeenIdentity |= Hashing.isByIdentity(node.hash);
                if (hasSeenAny && hasSeenIdentity) {
                    HashMapPatch.doubtOrder();
                }
                hasSeenAny = true;
            }
            return node;
        }
    }
}
