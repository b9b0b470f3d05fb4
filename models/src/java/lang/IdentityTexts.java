package java.lang;

import basl.model.Hashing;
import basl.model.Machine;

/** Notices when a program depends on the digits that Object.toString gives. */
public final class IdentityTexts {
    /** How a hash code that was only shown begins in a text, which gives that text away. */
    private static final String SIGN = "@5ca1";
    /** The id in a thread's text is as arbitrary. */
    private static final String BEFORE_ID = "Thread[";
    private static final int DIGITS = 8;

    private IdentityTexts() {}

    /** What hashCode gives where it only becomes a name. */
    static int shownHash(Object object) {
        Machine.makeKnown("showsIdentities");
        long watched = Hashing.watch(object);
        return watched < 0 ? Identity.nameOf(object) : (int) watched;
    }

    static int shownIdentity(Object object) {
        Machine.makeKnown("showsIdentities");
        return object == null ? 0 : Identity.nameOf(object);
    }

    /** For models: whether a text contains what Object.toString gives. */
    public static boolean isShownIn(String text) {
        return Machine.isKnown("showsIdentities") && isShownBetween(text, 0, text.length());
    }

    private static boolean isShownBetween(String text, int begin, int end) {
        for (int i = begin; i < end; i++) {
            char letter = text.charAt(i);
            if (letter == '@' && text.startsWith(SIGN, i)
                    || letter == '#' && text.startsWith(BEFORE_ID, i - BEFORE_ID.length())) {
                return true;
            }
        }
        return false;
    }

    /** The hash code of a text that shows an identity is as arbitrary as that identity's. */
    static void noteHashed(String text) {
        if (isShownIn(text) && !IdentityPatch.marksKey()) {
            Identity.doubt();
        }
    }

    /** So is the order of two texts that first differ within its digits. */
    static void noteCompared(String one, String other) {
        int index = 0;
        int common = Math.min(one.length(), other.length());
        while (index < common && one.charAt(index) == other.charAt(index)) {
            index++;
        }
        int begin = index < DIGITS ? 0 : index - DIGITS;
        if (index < common
                && (isShownBetween(one, begin, index) || isShownBetween(other, begin, index))) {
            Machine.doubt("the order of texts depends on identity hash codes; define toString");
        }
    }
}
