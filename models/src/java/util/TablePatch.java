package java.util;

import basl.model.Before;
import basl.model.From;
import basl.model.Hashing;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** The other hash tables look their keys up as exactly as HashMap does, and doubt as it does. */
@Patch("java.lang.Object")
final class TablePatch {
    @From({"java.util.concurrent.ConcurrentHashMap", "java.util.Hashtable"})
    @Replace("hashCode")
    static int hash(Object key) {
        return Hashing.codeOf(key);
    }

    /** These would add up stand-ins. */
    @Patch({"java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.ConcurrentHashMap$Node",
        "java.util.concurrent.ConcurrentHashMap$MapEntry", "java.util.Hashtable$Entry",
        "java.util.concurrent.ConcurrentHashMap$KeySetView",
        "java.util.concurrent.ConcurrentHashMap$EntrySetView"})
    static final class SumPatch {
        @Before("hashCode")
        static void sum() {
            if (Machine.isKnown("marksKeys")) {
                Machine.doubt("the hash code of a table may depend on identity hash codes; "
                        + "define hashCode for its keys and values");
            }
        }
    }

    /** Its traversals. */
    @Patch("java.util.Hashtable")
    static final class HashtablePatch {
        private Object[] table;
        private int count;

        @Before({"getEnumeration", "getIterator"})
        void traverse(int kind) {
            for (int i = 0; Machine.isKnown("marksKeys") && count > 1 && i < table.length; i++) {
                for (EntryPatch entry = (EntryPatch) table[i]; entry != null; entry = entry.next) {
                    doubtIfMarked(entry.hash);
                }
            }
        }

        @Before({"forEach", "replaceAll"})
        void traverse(Object action) {
            traverse(0);
        }
    }

    /** Of a Hashtable. */
    @Patch("java.util.Hashtable$Entry")
    static final class EntryPatch {
        private int hash;
        private EntryPatch next;
    }

    /** Its traversals. */
    @Patch("java.util.WeakHashMap")
    static final class WeakPatch {
        private Object[] table;
        private int size;

        @Replace
        int hash(Object key) {
            return Hashing.of(key);
        }

        @Before({"forEach", "replaceAll"})
        void traverse(Object action) {
            for (int i = 0; Machine.isKnown("marksKeys") && size > 1 && i < table.length; i++) {
                for (var entry = (WeakEntryPatch) table[i]; entry != null; entry = entry.next) {
                    doubtIfMarked(entry.hash);
                }
            }
        }
    }

    /** Of a WeakHashMap. */
    @Patch("java.util.WeakHashMap$Entry")
    static final class WeakEntryPatch {
        private int hash;
        private WeakEntryPatch next;
    }

    /** Of a WeakHashMap. */
    @Patch({"java.util.WeakHashMap$HashIterator", "java.util.WeakHashMap$WeakHashMapSpliterator"})
    static final class WeakIteratorPatch {
        @Before("<init>")
        static void begin(Object self, WeakPatch map) {
            map.traverse(null);
        }

        @Before("<init>")
        static void begin(Object self, WeakPatch map, int from, int to, int size, int changes) {
            map.traverse(null);
        }
    }

    private static void doubtIfMarked(int hash) {
        if (Hashing.isByIdentity(hash)) {
            HashMapPatch.doubtOrder();
        }
    }
}
