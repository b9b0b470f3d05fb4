package java.lang;

import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Pure;
import basl.model.Replace;

/** What the JVM chooses for a thread, and what it knows of threads as a whole. */
@Patch("java.lang.Thread")
final class ThreadPatch {
    /** A multiple of every number up to 16, and of 1024. */
    private static final long CONGRUENT = 720_720L * 64;

    /** The groups that are there from the beginning. */
    static final class Groups {
        static final ThreadGroup MAIN = new ThreadGroup((ThreadGroup) (Object) new GroupPatch(), "main");
    }

    private static final class Ids {
        /** The ids are tried one after another, and so far apart that they share every remainder. */
        static final long STRIDE = 1 + Machine.choose(0L, 1L) * (CONGRUENT - 1);

        /** Pure, so that an id that is only printed casts no doubt. */
        @Pure
        static long inDoubt(long id) {
            Machine.doubt("a thread's id can have any value; compare the threads themselves");
            return id;
        }
    }

    @From("program")
    @Replace({"getId", "threadId"})
    static long idOf(Thread self) {
        return Ids.inDoubt(self.getId() * Ids.STRIDE);
    }

    /** A group does not know its threads. */
    @Patch("java.lang.ThreadGroup")
    static final class GroupPatch {
        private String name;
        private int maxPriority;

        @Replace("<init>")
        void system() {
            name = "system";
            maxPriority = Thread.MAX_PRIORITY;
        }

        @Before({"activeCount", "enumerate", "interrupt", "list", "destroy"})
        static void askForThreads() {
            Machine.unsupported("the threads of a group");
        }
    }
}
