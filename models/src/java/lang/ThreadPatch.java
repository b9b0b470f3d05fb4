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
        static final ThreadGroup SYSTEM = (ThreadGroup) (Object) new GroupPatch();
        static final ThreadGroup MAIN = new ThreadGroup(SYSTEM, "main");
    }

    private static final class Ids {
        /** The ids are tried one after another, and so far apart that they share each remainder. */
        static final long STRIDE = 1 + Machine.choose(0L, 1L) * (CONGRUENT - 1);
    }

    /** Pure, so that an id that is only printed casts no doubt. */
    @Pure
    private static long inDoubt(long id) {
        Machine.doubt("a thread's id can have any value; compare the threads themselves");
        return id;
    }

    @From("program")
    @Replace({"getId", "threadId"})
    static long idOf(Thread self) {
        return inDoubt(self.getId() * Ids.STRIDE);
    }

    static ThreadGroup orMain(ThreadGroup group) {
        return group != null ? group : Groups.MAIN;
    }

    /** A group used to count its threads under its monitor. */
    static void pass(ThreadGroup group) {
        if (Machine.release() < Thread.REWRITTEN && Machine.isKnown("seesGroups")
                && !Machine.isKnown("isBooting")) {
            Machine.pass(orMain(group), false);
        }
    }

    /** It can show that a thread has dropped its task. */
    @From({"program", "library"})
    @Before
    static void run() {
        Machine.makeKnown("seesLeftovers");
    }

    /** The user's code could lock the group. */
    @From({"program", "library"})
    @Before
    static void getThreadGroup() {
        Machine.makeKnown("seesGroups");
        Machine.makeKnown("threadsDiffer");
    }

    /** No channel blocks, so an interrupt may as well come after the transfer. */
    @From("java.nio.")
    @Patch("jdk.internal.access.JavaLangAccess")
    static final class ChannelPatch {
        @Replace
        static void blockedOn(Object self, Object channel) {}
    }

    /** It would only name the pool's container. */
    @From({"java.util.concurrent.ThreadPoolExecutor", "java.util.concurrent.ForkJoinPool"})
    @Patch("java.util.Objects")
    static final class NamePatch {
        @Replace
        static String toIdentityString(Object pool) {
            return "pool";
        }
    }

    /** A group's threads are those of the {@link Roster}. */
    @Patch("java.lang.ThreadGroup")
    static final class GroupPatch {
        private String name;
        private int maxPriority;

        @Replace("<init>")
        void system() {
            name = "system";
            maxPriority = Thread.MAX_PRIORITY;
        }

        @Replace
        static int activeCount(ThreadGroup self) {
            return Roster.within(self, true).length;
        }

        @Replace
        static int enumerate(ThreadGroup self, Thread[] list) {
            return enumerate(self, list, true);
        }

        @Replace
        static int enumerate(ThreadGroup self, Thread[] list, boolean includesSubgroups) {
            Thread[] all = Roster.within(self, includesSubgroups);
            int count = Math.min(all.length, list.length);
            System.arraycopy(all, 0, list, 0, count);
            return count;
        }

        @Replace
        static void interrupt(ThreadGroup self) {
            for (Thread thread : Roster.within(self, true)) {
                thread.interrupt();
            }
        }

        @Before
        static void setMaxPriority() {
            Machine.makeKnown("limitsPriorities");
        }

        @Before({"list", "stop", "suspend", "resume"})
        static void askForThreads() {
            Machine.unsupported("listing, stopping or suspending a group of threads");
        }

        @From({"program", "library"})
        @Before("<init>")
        static void make() {
            Machine.makeKnown("seesGroups");
        }

        /** A daemon group is destroyed when its last thread ends. */
        @From({"program", "library"})
        @Before({"destroy", "setDaemon"})
        static void destroy() {
            if (Machine.release() < Thread.REWRITTEN) {
                Machine.unsupported("destroying a group of threads");
            }
        }
    }

    /** What else a thread may hand down to those that it makes. */
    @Patch({"java.lang.InheritableThreadLocal", "java.lang.ThreadGroup"})
    static final class InheritancePatch {
        @Before({"createMap", "setMaxPriority"})
        static void differ() {
            Machine.makeKnown("threadsDiffer");
        }

        @From({"program", "library", "java.", "jdk.", "sun."})
        @Before("<init>")
        static void makeGroup() {
            differ();
        }
    }
}
