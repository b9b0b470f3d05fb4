package java.lang;

import basl.model.Atomic;
import basl.model.Machine;
import basl.model.Order;

/** The threads that are alive, as they were started. It is kept only in a program that asks. */
@Order("unordered")
final class Roster {
    /** Each array is left as it is. */
    private static volatile Thread[] living = {};

    private Roster() {}

    static Thread[] all() {
        return living;
    }

    /** It must be called atomically, as must remove. */
    static void add(Thread thread) {
        if (Machine.isKnown("listsThreads")) {
            Thread[] more = new Thread[living.length + 1];
            for (int i = 0; i < living.length; i++) {
                more[i] = living[i];
            }
            more[living.length] = thread;
            living = more;
        }
    }

    static void remove(Thread thread) {
        if (Machine.isKnown("listsThreads")) {
            Thread[] fewer = new Thread[living.length - 1];
            int count = 0;
            for (Thread other : living) {
                if (other != thread) {
                    fewer[count++] = other;
                }
            }
            living = fewer;
        }
    }

    /** On HotSpot, a thread that waits for all the others takes the main thread's place. */
    @Atomic
    static void succeedMain() {
        if (Machine.isKnown("listsThreads")) {
            Thread heir = new Thread(null, null, "DestroyJavaVM", false, null);
            heir.isStarted = true;
            add(heir);
        }
    }

    /** The platform threads of a group, of which null is the main one. */
    static Thread[] within(ThreadGroup group, boolean includesSubgroups) {
        Machine.makeKnown("listsThreads");
        ThreadGroup wanted = ThreadPatch.orMain(group);
        if (wanted == ThreadPatch.Groups.SYSTEM) {
            Machine.doubt("the virtual machine has threads of its own; ask the main group");
        }
        Thread[] all = living;
        Thread[] found = new Thread[all.length];
        int count = 0;
        for (Thread thread : all) {
            ThreadGroup given = ThreadPatch.orMain(thread.group);
            if (!thread.isVirtual()
                    && (given == wanted || includesSubgroups && wanted.parentOf(given))) {
                found[count++] = thread;
            }
        }
        Thread[] exact = new Thread[count];
        System.arraycopy(found, 0, exact, 0, count);
        return exact;
    }
}
