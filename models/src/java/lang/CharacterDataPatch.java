package java.lang;

import basl.model.Patch;
import basl.model.Replace;

/** To link the original is to build the tables of every plane, which most programs never read. */
@Patch("java.lang.CharacterData")
final class CharacterDataPatch {
    private static native CharacterData originalOf(int codePoint);

    @Replace
    static CharacterData of(int codePoint) {
        return codePoint >>> 8 == 0 ? CharacterDataLatin1.instance : originalOf(codePoint);
    }
}
