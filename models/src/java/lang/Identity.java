package java.lang;

import basl.model.Atomic;
import basl.model.Machine;

/** The identity hash codes that the program has seen, as a list. */
public final class Identity {
    /** Only so many objects get a choice, as each choice multiplies the runs. */
    private static final int CHOOSERS = 3;
    /** Odd, and large enough to scatter hash codes over the buckets of a table. */
    private static final int STRIDE = 0x1_0003;
    private static final int MIDDLE = 0x5CA1_0000;
    /** How a hash code that was only shown begins in a text, which gives that text away. */
    private static final String SIGN = "@5ca1";
    private static final int DIGITS = 8;
    /** Spreads consecutive numbers over all bits. */
    private static final int SCRAMBLER = 0x9E37_79B1;

    private static volatile Identity newest;

    private final Object object;
    private final int hash;
    private final Identity older;

    private Identity(Object object, int hash, Identity older) {
        this.object = object;
        this.hash = hash;
        this.older = older;
    }

    /** A hash code on which the program may depend. */
    static int hashOf(Object object) {
        doubt();
        return findOrAdd(object, true);
    }

    /** A hash code that is only shown. */
    static int nameOf(Object object) {
        return findOrAdd(object, false);
    }

    /** A hash code that only has to differ from those of other objects. */
    static int standInFor(Object object) {
        return nameOf(object) * SCRAMBLER;
    }

    /** For models: whether a text contains what Object.toString gives. */
    public static boolean isShownIn(String text) {
        return isShownBetween(text, 0, text.value.length);
    }

    private static boolean isShownBetween(String text, int begin, int end) {
        for (int i = begin; i < end; i++) {
            if (text.value[i] == '@' && text.startsWith(SIGN, i)) {
                return true;
            }
        }
        return false;
    }

    /** The hash code of a text that shows an identity is as arbitrary as that identity's. */
    static void noteHashed(String text) {
        if (isShownIn(text) && !IdentityPatch.marksKey()) {
            doubt();
        }
    }

    /** So is the order of two texts that first differ at an index within its digits. */
    static void noteCompared(String one, String other, int index) {
        int begin = index < DIGITS ? 0 : index - DIGITS;
        if (isShownBetween(one, begin, index) || isShownBetween(other, begin, index)) {
            Machine.doubt("the order of texts depends on identity hash codes; define toString");
        }
    }

    private static void doubt() {
        Machine.doubt("an identity hash code can have any value; define hashCode, or use an id");
    }

    @Atomic
    private static int findOrAdd(Object object, boolean mayChoose) {
        int count = 0;
        for (Identity seen = newest; seen != null; seen = seen.older) {
            if (seen.object == object) {
                return seen.hash;
            }
            count++;
        }
        // Above all earlier ones or below them, so that both orders of two objects occur.
        boolean isBelow = mayChoose && count > 0 && count <= CHOOSERS && Machine.choose(0, 1) == 1;
        int hash = MIDDLE + (isBelow ? -count : count) * (mayChoose ? STRIDE : 1);
        newest = new Identity(object, hash & Integer.MAX_VALUE, newest);
        return newest.hash;
    }
}
