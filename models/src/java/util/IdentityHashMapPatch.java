package java.util;

import basl.model.Before;
import basl.model.Patch;
import basl.model.Replace;

/** Puts all keys in one run of the table, and doubts each traversal of more than one. */
@Patch("java.util.IdentityHashMap")
final class IdentityHashMapPatch {
    @Replace
    static int hash(Object key, int length) {
        return 0;
    }

    @Before({"forEach", "replaceAll"})
    static void visitAll(IdentityHashMap<?, ?> self, Object action) {
        traverse(self);
    }

    static void traverse(IdentityHashMap<?, ?> map) {
        if (map.size > 1) {
            HashMapPatch.doubtOrder();
        }
    }

    @Patch("java.util.IdentityHashMap$IdentityHashMapIterator")
    static final class IteratorPatch {
        @Before("<init>")
        static void begin(Object self, IdentityHashMap<?, ?> map) {
            traverse(map);
        }
    }

    @Patch("java.util.IdentityHashMap$IdentityHashMapSpliterator")
    static final class SpliteratorPatch {
        @Before
        static void getFence(IdentityHashMap.IdentityHashMapSpliterator<?, ?> self) {
            traverse(self.map);
        }
    }

    @Patch({"java.util.IdentityHashMap$KeySet", "java.util.IdentityHashMap$Values",
        "java.util.IdentityHashMap$EntrySet"})
    static final class ViewPatch {
        @Before
        static void toArray(Collection<?> self, Object[] array) {
            HashMapPatch.traverseView(self);
        }
    }
}
