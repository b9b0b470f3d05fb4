package java.lang;

import basl.model.Atomic;
import basl.model.Keys;
import basl.model.Linked;

/** The interned strings that are no constants, as a tree by the bits of their numbers. */
final class StringPool {
    private static volatile StringPool root;

    private final int number;
    private final String text;
    private StringPool even;
    private StringPool odd;

    private StringPool(int number, String text) {
        this.number = number;
        this.text = text;
    }

    /** While a model grows every text is a literal, so both kinds call the same methods. */
    static String intern(String text) {
        int number = Keys.number(text);
        return new StringPool(number, text).findOrAdd(Linked.literal(number));
    }

    /**
     * The linker calls this for a literal of the user's whose text is also interned. One character
     * comes before that text, so that it is no constant.
     */
    static String resolve(String padded) {
        return intern(padded.substring(1));
    }

    @Atomic
    private String findOrAdd(String literal) {
        if (literal != null) {
            return literal;
        }
        if (root == null) {
            root = this;
        }
        StringPool entry = root;
        for (int bits = number; entry.number != number; bits >>>= 1) {
            boolean isEven = (bits & 1) == 0;
            if (isEven && entry.even == null) {
                entry.even = this;
            } else if (!isEven && entry.odd == null) {
                entry.odd = this;
            }
            entry = isEven ? entry.even : entry.odd;
        }
        return entry.text;
    }
}
