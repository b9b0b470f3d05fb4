package java.util;

import basl.model.Before;
import basl.model.Hashing;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.function.Consumer;

/** Keeps look-ups exact, and doubts each traversal whose order depends on an identity hash. */
@Patch("java.util.HashMap")
public final class HashMapPatch {
    /** Whether its buckets are being emptied in an unknown order, which only a race can show. */
    private boolean isClearing;

    @Replace
    static int hash(Object key) {
        return Hashing.of(key);
    }

    private native void originalTreeifyBin(Object table, int hash);

    /** Stand-ins collide, but the hash codes for which they stand hardly ever do. */
    @Replace
    void treeifyBin(Object table, int hash) {
        if (!Hashing.isByIdentity(hash)) {
            originalTreeifyBin(table, hash);
        }
    }

    @Before({"forEach", "replaceAll", "keysToArray", "valuesToArray"})
    static void visitAll(HashMap<?, ?> self, Object actionOrArray) {
        traverse(self);
    }

    private native void originalClear();

    @Replace
    void clear() {
        boolean isWatched = Machine.isKnown("marksKeys") && Machine.isKnown("startsThreads")
                && hasUnknownOrder((HashMap<?, ?>) (Object) this);
        if (isWatched) {
            setClearing(true);
        }
        originalClear();
        if (isWatched) {
            setClearing(false);
        }
    }

    private void setClearing(boolean is) {
        Machine.makeKnown("clearsBuckets");
        isClearing = is;
    }

    @Before
    void getNode(Object key) {
        if (Machine.isKnown("clearsBuckets") && isClearing) {
            doubtOrder();
        }
    }

    static void traverse(HashMap<?, ?> map) {
        if (hasUnknownOrder(map)) {
            doubtOrder();
        }
    }

    private static boolean hasUnknownOrder(HashMap<?, ?> map) {
        HashMap.Node<?, ?>[] table = map.table;
        if (map.size < 2 || table == null) {
            return false;
        }
        for (HashMap.Node<?, ?> first : table) {
            for (HashMap.Node<?, ?> node = first; node != null; node = node.next) {
                if (Hashing.isByIdentity(node.hash)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** In no order that means anything. */
    public static List<Object> keysOf(HashMap<?, ?> map) {
        List<Object> keys = new ArrayList<>(map.size);
        for (int i = 0; keys.size() < map.size; i++) {
            for (HashMap.Node<?, ?> node = map.table[i]; node != null; node = node.next) {
                keys.add(node.key);
            }
        }
        return keys;
    }

    /** A view hides its map, but hands it to each new iterator. */
    static void traverseView(Collection<?> view) {
        view.iterator();
    }

    public static void doubtOrder() {
        if (Machine.isKnown("isBooting")) {
            return;
        }
        Machine.doubt("the order of a hash table depends on identity hash codes; "
                + "use a LinkedHashMap, a LinkedHashSet or an EnumMap");
    }

    @Patch("java.util.HashMap$HashIterator")
    static final class IteratorPatch {
        @Before("<init>")
        static void begin(Object self, HashMap<?, ?> map) {
            traverse(map);
        }
    }

    @Patch("java.util.HashMap$HashMapSpliterator")
    static final class SpliteratorPatch {
        @Before
        static void getFence(HashMap.HashMapSpliterator<?, ?> self) {
            if (self.fence < 0) {
                traverse(self.map);
            }
        }
    }

    @Patch({"java.util.HashMap$KeySet", "java.util.HashMap$Values", "java.util.HashMap$EntrySet"})
    static final class ViewPatch {
        @Before
        static void forEach(Collection<?> self, Consumer<?> action) {
            traverseView(self);
        }
    }

    @Patch({"java.util.HashMap$KeySpliterator", "java.util.HashMap$ValueSpliterator",
        "java.util.HashMap$EntrySpliterator"})
    static final class RemainderPatch {
        @Before
        static void forEachRemaining(HashMap.HashMapSpliterator<?, ?> self, Consumer<?> action) {
            traverse(self.map);
        }
    }
}
