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
        int code = Hashing.codeOf(key);
        if (Hashing.isByIdentity(code)) {
            noteMarked();
        }
        return code;
    }

    /** It is linked only once a run has called it. */
    private static void noteMarked() {
        Machine.makeKnown("marksBins");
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

        /** It would add a stand-in. */
        @Before("hashCode")
        void sum() {
            if (Hashing.isByIdentity(hash)) {
                Machine.doubt("the hash code of a table depends on identity hash codes; "
                        + "define hashCode for its keys");
            }
        }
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
