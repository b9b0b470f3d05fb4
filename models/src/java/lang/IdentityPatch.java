package java.lang;

import basl.model.Before;
import basl.model.From;
import basl.model.Hashing;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** The methods of Object that show its identity. */
@Patch("java.lang.Object")
final class IdentityPatch {
    @Replace("hashCode")
    static int hashOf(Object self) {
        // Equal objects with unequal hash codes miss each other, which a stand-in would hide.
        return keepsEquals(self) ? identityHash(self) : Identity.hashOf(self);
    }

    private static boolean keepsEquals(Object object) {
        return ClassPatch.of(object.getClass()).keepsEquals;
    }

    static int identityHash(Object object) {
        if (!marksKey()) {
            return Identity.hashOf(object);
        }
        // A part of a key needs a stand-in of its own, as the key's equals may overlook that part.
        boolean isWholeKey = object == Machine.current().hashedKey && keepsEquals(object);
        return isWholeKey || object instanceof Enum || object instanceof Class
                ? Hashing.standIn(object)
                : Identity.standInFor(object);
    }

    /** Notes that an identity takes part in the key that is being hashed, if there is one. */
    static boolean marksKey() {
        Thread thread = Machine.current();
        if (thread.hashedKey == null) {
            return false;
        }
        thread.hashedIdentity = true;
        return true;
    }

    /** A failed assertion notes the identities of its values, for a test runner to show. */
    @From("org.opentest4j.ValueWrapper")
    @Patch("java.lang.System")
    static final class NotedPatch {
        @Replace
        static int identityHashCode(Object object) {
            return 0;
        }
    }

    /** What would give that away. */
    @Patch("org.opentest4j.ValueWrapper")
    static final class WrapperPatch {
        @Before({"getIdentityHashCode", "toString"})
        static void ask() {
            Identity.doubt();
        }
    }

    @Replace("toString")
    static String textOf(Object self) {
        int shown = IdentityTexts.shownHash(self);
        return self.getClass().getName() + "@" + Integer.toHexString(shown);
    }
}
