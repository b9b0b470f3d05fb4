package java.lang;

import basl.model.Before;
import basl.model.Machine;
import basl.model.Patch;

/** The messages in which HotSpot would say more. They can be shown, but not searched. */
public final class VagueMessages {
    public static final String NULL = "Cannot use a value because it is null";
    public static final String CAST = " cannot be cast";
    public static final String INITIALISER = "Could not initialize class";
    /** How each of HotSpot's messages for a null pointer begins. */
    private static final String ANY_NULL = "Cannot ";

    private VagueMessages() {}

    /** It is linked only once a run has called it. */
    private static void noteRead() {
        Machine.makeKnown("readsVagueMessages");
    }

    private static boolean has(String text, String part) {
        for (int i = 0; i + part.length() <= text.length(); i++) {
            if (text.regionMatches(i, part, 0, part.length())) {
                return true;
            }
        }
        return false;
    }

    /** Whether a text has a vague message, for which HotSpot's could be the one in another. */
    private static boolean couldBe(String text, String other) {
        return has(text, NULL) && has(other, ANY_NULL) || has(text, CAST) && has(other, CAST)
                || has(text, INITIALISER) && has(other, INITIALISER);
    }

    private static void refuse() {
        Machine.unsupported("the wording of a message from the virtual machine");
    }

    /** Where a program gets one. */
    @Patch("java.lang.Throwable")
    static final class ReadingPatch {
        @Before
        static void getMessage(Throwable self) {
            if (self instanceof NullPointerException || self instanceof ClassCastException
                    || self instanceof NoClassDefFoundError) {
                noteRead();
            }
        }
    }

    /** Where it depends on one. The other ways to search a text lead here. */
    @Patch("java.lang.String")
    static final class SearchPatch {
        @Before({"equals", "equalsIgnoreCase", "contentEquals"})
        static void compare(String self, Object other) {
            if (Machine.isKnown("readsVagueMessages") && other instanceof String text
                    && text != self && (couldBe(self, text) || couldBe(text, self))) {
                refuse();
            }
        }

        @Before({"indexOf", "lastIndexOf", "matches"})
        static void search(String self, String part) {
            if (Machine.isKnown("readsVagueMessages") && couldBe(self, self)) {
                refuse();
            }
        }

        @Before({"indexOf", "startsWith", "split"})
        static void search(String self, String part, int number) {
            search(self, part);
        }
    }
}
