package java.lang;

import basl.model.Atomic;
import basl.model.Machine;

/** The identity hash codes that the program has seen, as a list. */
final class Identity {
    /** Only so many objects get a choice, as each choice multiplies the runs. */
    private static final int CHOOSERS = 3;
    /** Odd, and large enough to scatter hash codes over the buckets of a table. */
    private static final int STRIDE = 0x1_0003;
    /** IdentityTexts knows a hash code that was only shown by this upper half. */
    private static final int MIDDLE = 0x5CA1_0000;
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
        return findOrAdd(object, !Machine.isKnown("isBooting"));
    }

    /** One that nothing reads. AssertJ asks a class for it, only to have that class loaded. */
    static int unusedHash(Object object) {
        return object instanceof Class ? 0 : object.hashCode();
    }

    /** A hash code that is only shown. */
    static int nameOf(Object object) {
        return findOrAdd(object, false);
    }

    /** A hash code that only has to differ from those of other objects. */
    static int standInFor(Object object) {
        return nameOf(object) * SCRAMBLER;
    }

    static void doubt() {
        if (!Machine.isKnown("isBooting")) {
            Machine.doubt(
                "an identity hash code can have any value; define hashCode, or use an id");
        }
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
