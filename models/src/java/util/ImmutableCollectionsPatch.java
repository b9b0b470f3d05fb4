package java.util;

import basl.model.Before;
import basl.model.Getter;
import basl.model.Hashing;
import basl.model.Patch;
import basl.model.Replace;

/** Explores the orders of Set.of and Map.of, and keeps their look-ups exact. */
@Patch("java.util.ImmutableCollections")
final class ImmutableCollectionsPatch {
    @Getter("SALT32L")
    static long salt() {
        return Salt.value();
    }

    @Getter("REVERSE")
    static boolean isReversed() {
        return Salt.isReversed();
    }

    /** The index of a key, or the complement of the free index where it belongs. */
    static int find(Object[] table, int stride, Object key) {
        int index = Math.floorMod(Hashing.codeOf(key), table.length / stride) * stride;
        while (table[index] != null && !key.equals(table[index])) {
            index = (index + stride) % table.length;
        }
        return table[index] == null ? ~index : index;
    }

    static void traverse(Object[] table, int stride, int size) {
        if (size < 2) {
            return;
        }
        for (int i = 0; i < table.length; i += stride) {
            if (table[i] != null && Hashing.isByIdentity(Hashing.codeOf(table[i]))) {
                HashMapPatch.doubtOrder();
            }
        }
        Salt.settle(table.length / stride);
    }

    @Patch("java.util.ImmutableCollections$SetN")
    static final class SetPatch {
        @Replace
        static int probe(ImmutableCollections.SetN<?> self, Object element) {
            return find(self.elements, 1, element);
        }

        @Before
        static void iterator(ImmutableCollections.SetN<?> self) {
            traverse(self.elements, 1, self.size);
        }
    }

    @Patch("java.util.ImmutableCollections$MapN")
    static final class MapPatch {
        @Replace
        static int probe(ImmutableCollections.MapN<?, ?> self, Object key) {
            return find(self.table, 2, key);
        }
    }

    @Patch("java.util.ImmutableCollections$MapN$MapNIterator")
    static final class MapIteratorPatch {
        @Before("<init>")
        static void begin(Object self, ImmutableCollections.MapN<?, ?> map) {
            traverse(map.table, 2, map.size);
        }
    }
}
