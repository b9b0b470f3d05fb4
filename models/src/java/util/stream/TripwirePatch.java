package java.util.stream;

import basl.model.Getter;
import basl.model.Patch;

/** The JDK reads this switch for debugging from a system property. */
@Patch("java.util.stream.Tripwire")
final class TripwirePatch {
    private TripwirePatch() {}

    @Getter("ENABLED")
    static boolean isEnabled() {
        return false;
    }
}
