package java.util;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** Random UUIDs are told apart by a counter, in doubt. */
@Patch("java.util.UUID")
final class UuidPatch {
    private static final long VERSION_4 = 0x4000;
    private static final long IETF_VARIANT = Long.MIN_VALUE;

    private static volatile int issued;

    @Replace
    static UUID randomUUID() {
        Machine.doubt("a random UUID can have any value; use a counter");
        long number = nextNumber();
        // Programs often keep only the first few digits, so those differ too.
        return new UUID(Long.reverse(number) | VERSION_4, IETF_VARIANT | number);
    }

    @Atomic
    private static int nextNumber() {
        return ++issued;
    }
}
