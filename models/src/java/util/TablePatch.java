package java.util;

import basl.model.From;
import basl.model.Hashing;
import basl.model.Patch;
import basl.model.Replace;

/** The other hash tables look their keys up as exactly as HashMap does. */
@From({"java.util.concurrent.ConcurrentHashMap", "java.util.Hashtable", "java.util.WeakHashMap"})
@Patch("java.lang.Object")
final class TablePatch {
    @Replace("hashCode")
    static int hash(Object key) {
        return Hashing.codeOf(key);
    }
}
