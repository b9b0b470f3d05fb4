package basl;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** What {@link Verify} means to the checker. */
@Patch("basl.Verify")
final class VerifyPatch {
    @Replace
    static int between(int low, int high) {
        return Machine.choose(low, high);
    }

    @Replace
    static void assume(boolean condition) {
        Machine.assume(condition);
    }
}
