package java.lang;

import basl.model.Before;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** Lets a string be a constant. */
@Label("{value/coder}")
@Patch("java.lang.String")
final class StringPatch {
    private byte[] value;

    private native boolean isLatin1();

    /** The same hash code, which is not kept. */
    @Replace("hashCode")
    int hash() {
        if (Machine.isKnown("showsIdentities")) {
            IdentityTexts.noteHashed((String) (Object) this);
        }
        return isLatin1() ? StringLatin1.hashCode(value) : StringUTF16.hashCode(value);
    }

    @Before
    static void compareTo(String self, String other) {
        if (Machine.isKnown("showsIdentities")) {
            IdentityTexts.noteCompared(self, other);
        }
    }

    @Replace
    static String intern(String self) {
        return StringPool.intern(self);
    }

    /** The other order of texts. */
    @Patch("java.lang.String$CaseInsensitiveComparator")
    static final class CasePatch {
        @Before
        static void compare(Object self, String one, String other) {
            compareTo(one, other);
        }
    }

    /** The order of the two bytes of a character. */
    @Patch("java.lang.StringUTF16")
    static final class OrderPatch {
        @Replace
        static boolean isBigEndian() {
            return false;
        }
    }
}
