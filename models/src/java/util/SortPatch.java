package java.util;

import basl.model.Getter;
import basl.model.Patch;

/** The JDK reads this choice of algorithm from a system property. */
@Patch("java.util.Arrays$LegacyMergeSort")
final class SortPatch {
    private SortPatch() {}

    @Getter
    static boolean userRequested() {
        return false;
    }
}
