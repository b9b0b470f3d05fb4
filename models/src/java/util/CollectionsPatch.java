package java.util;

import basl.model.Patch;
import basl.model.Replace;

/** Shuffles without the generator that the JDK caches in a static field. */
@Patch("java.util.Collections")
final class CollectionsPatch {
    private CollectionsPatch() {}

    @Replace
    static void shuffle(List<?> list) {
        Collections.shuffle(list, new Random());
    }
}
