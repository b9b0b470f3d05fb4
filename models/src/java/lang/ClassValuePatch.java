package java.lang;

import basl.model.Atomic;
import basl.model.Patch;
import basl.model.Replace;
import java.util.Objects;

/** No class is ever unloaded, so the values are in a list and not in weak tables. */
@Patch("java.lang.ClassValue")
final class ClassValuePatch {
    private volatile Entry entries;

    private record Entry(Class<?> type, Object value, Entry next) {}

    @Replace("<clinit>")
    static void initialise() {}

    @Replace("<init>")
    void construct() {}

    @Replace
    Object get(Class<?> type) {
        Entry known = find(Objects.requireNonNull(type));
        ClassValue<?> self = (ClassValue<?>) (Object) this;
        return known != null ? known.value : keepFirst(type, self.computeValue(type));
    }

    private Entry find(Class<?> type) {
        Entry entry = entries;
        while (entry != null && entry.type != type) {
            entry = entry.next;
        }
        return entry;
    }

    @Atomic
    private Object keepFirst(Class<?> type, Object value) {
        if (find(type) == null) {
            entries = new Entry(type, value, entries);
        }
        return find(type).value;
    }

    @Atomic
    @Replace
    void remove(Class<?> type) {
        Entry kept = null;
        for (Entry entry = entries; entry != null; entry = entry.next) {
            kept = entry.type == type ? kept : new Entry(entry.type, entry.value, kept);
        }
        entries = kept;
    }
}
