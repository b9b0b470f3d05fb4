package java.util.concurrent.atomic;

import basl.model.Machine;

/** Plain and opaque accesses, which the checker can only take for volatile ones. */
final class WeakModes {
    private WeakModes() {}

    static void doubt() {
        Machine.doubt("a plain or opaque access orders less than is assumed; use get and set");
    }
}
