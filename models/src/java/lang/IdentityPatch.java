package java.lang;

import basl.model.Hashing;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** The methods of Object that show its identity. */
@Patch("java.lang.Object")
final class IdentityPatch {
    private IdentityPatch() {}

    @Replace("hashCode")
    static int hashOf(Object self) {
        // Equal objects with unequal hash codes miss each other, which a stand-in would hide.
        return self.getClass().keepsEquals() ? identityHash(self) : Identity.hashOf(self);
    }

    static int identityHash(Object object) {
        Thread thread = Machine.current();
        if (thread.hashingDepth == 0) {
            return Identity.hashOf(object);
        }
        thread.hashedIdentity = true;
        return Hashing.standIn(object);
    }

    @Replace("toString")
    static String textOf(Object self) {
        long watched = Hashing.watch(self);
        int shown = watched < 0 ? Identity.nameOf(self) : (int) watched;
        return self.getClass().getName() + "@" + Integer.toHexString(shown);
    }
}
