package java.lang;

import basl.model.Pure;

/** What concatenation is lowered to. A text that is only printed is never built in a search. */
public final class Texts {
    private Texts() {}

    @Pure
    public static String joined(String left, String right) {
        char[] first = characters(left);
        char[] second = characters(right);
        char[] both = new char[first.length + second.length];
        Chars.copy(first, 0, both, 0, first.length);
        Chars.copy(second, 0, both, first.length, second.length);
        return new String(both, true);
    }

    /** They must not be changed. */
    @Pure
    public static char[] characters(String text) {
        return (text == null ? "null" : text).value;
    }
}
