package java.lang.reflect;

import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/**
 * HotSpot gives methods and constructors in no fixed order. That of the class file is tried, and
 * its reverse, so each of any two comes first in some run.
 */
@From({"program", "library"})
@Patch("java.lang.Class")
final class MemberOrderPatch {
    private static final class Chosen {
        static final boolean IS_REVERSED = Machine.choose(0, 1) == 1;
    }

    @Replace
    static Executable[] getMethods(Class<?> self) {
        return ordered(self.getMethods());
    }

    @Replace
    static Executable[] getDeclaredMethods(Class<?> self) {
        return ordered(self.getDeclaredMethods());
    }

    @Replace
    static Executable[] getConstructors(Class<?> self) {
        return ordered(self.getConstructors());
    }

    @Replace
    static Executable[] getDeclaredConstructors(Class<?> self) {
        return ordered(self.getDeclaredConstructors());
    }

    private static Executable[] ordered(Executable[] all) {
        for (int i = 0; i < all.length / 2 && Chosen.IS_REVERSED; i++) {
            Executable first = all[i];
            all[i] = all[all.length - 1 - i];
            all[all.length - 1 - i] = first;
        }
        return all;
    }

    /** The program's own questions. Three members have more orders than are tried. */
    @From("program")
    @Patch("java.lang.Class")
    static final class DoubtPatch {
        @Before
        static void getMethods(Class<?> self) {
            doubtIfMany(self.getMethods());
        }

        @Before
        static void getDeclaredMethods(Class<?> self) {
            doubtIfMany(self.getDeclaredMethods());
        }

        @Before
        static void getConstructors(Class<?> self) {
            doubtIfMany(self.getConstructors());
        }

        @Before
        static void getDeclaredConstructors(Class<?> self) {
            doubtIfMany(self.getDeclaredConstructors());
        }

        private static void doubtIfMany(Executable[] all) {
            if (all.length > 2) {
                Machine.doubt("methods and constructors come in any order; ask for one by name");
            }
        }
    }
}
