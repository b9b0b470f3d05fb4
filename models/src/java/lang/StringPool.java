package java.lang;

import basl.model.Atomic;
import basl.model.Keys;
import basl.model.Linked;

/** The interned strings that are no literals, as a list. */
final class StringPool {
    private static volatile StringPool first;

    private final String text;
    private final StringPool next;

    private StringPool(String text, StringPool next) {
        this.text = text;
        this.next = next;
    }

    static String intern(String text) {
        String literal = Linked.literal(Keys.number(text));
        return literal != null ? literal : findOrAdd(text);
    }

    @Atomic
    private static String findOrAdd(String text) {
        for (StringPool entry = first; entry != null; entry = entry.next) {
            if (entry.text.equals(text)) {
                return entry.text;
            }
        }
        first = new StringPool(text, first);
        return text;
    }
}
