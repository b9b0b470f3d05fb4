package java.lang;

import basl.model.From;
import basl.model.Label;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.Objects;

/** A virtual thread runs as any other does, unless {@link Carriers} holds it up. */
@Label({"{name}", "virtual-{tid}"})
final class VirtualThread extends Thread {
    static final ThreadGroup GROUP = new ThreadGroup(ThreadPatch.Groups.SYSTEM, "VirtualThreads");
    /** From this release on, a monitor does not pin a thread to its carrier. */
    private static final int UNPINNED = 24;

    volatile boolean isMounted;

    private VirtualThread(String name, int characteristics, Runnable task) {
        super(GROUP, name == null ? "" : name, characteristics,
                Carriers.carrying(Objects.requireNonNull(task)), 0);
        Machine.makeKnown("hasVirtualThreads");
        if (Machine.release() < UNPINNED) {
            Machine.makeKnown("pinsThreads");
        }
        this.name = name;
        daemon(true);
        priority(NORM_PRIORITY);
    }

    /** Only starting it runs its task. */
    @Override
    public void run() {}

    /** While it is alive, it is shown running on the first carrier. */
    @Override
    public String toString() {
        String given = getName();
        String alive = isFinished ? "terminated" : "runnable@ForkJoinPool-1-worker-1";
        return "VirtualThread[" + shownId() + (given.isEmpty() ? "" : "," + given) + "]/"
                + (isStarted ? alive : "new");
    }

    /** Where all of them are made. */
    @Patch("java.lang.ThreadBuilders")
    static final class BuildersPatch {
        @Replace
        static Thread newVirtualThread(Object scheduler, String name, int traits, Runnable task) {
            return new VirtualThread(name, traits, task);
        }
    }

    /** The JDK's code parks it, and gives it buffers, as it does a platform thread. */
    @From({"java.io.", "java.lang.ThreadLocal", "java.util.", "jdk.internal.", "sun."})
    @Patch("java.lang.Thread")
    static final class DisguisePatch {
        @Replace
        static boolean isVirtual(Thread self) {
            return false;
        }
    }

    /** An executor's container only lists its threads for a dump. */
    @From({"jdk.internal.vm.SharedThreadContainer", "java.util.concurrent.ThreadPerTaskExecutor"})
    @Patch("jdk.internal.access.JavaLangAccess")
    static final class ContainedPatch {
        @Replace
        static void start(Object self, Thread thread, Object container) {
            thread.begin();
        }
    }

    /** Nor is there a list of containers. */
    @Patch("jdk.internal.vm.ThreadContainers")
    static final class ContainersPatch {
        @Replace
        static Object registerContainer(Object container) {
            return null;
        }

        @Replace
        static void deregisterContainer(Object key) {}
    }

    /** Only structured concurrency opens scopes, and it cannot start its threads. */
    @Patch("jdk.internal.vm.StackableScope")
    static final class ScopesPatch {
        @Replace
        static Object head() {
            return null;
        }
    }

    /** A cache would be a part of every state. */
    @Patch("java.lang.ScopedValue$Cache")
    static final class CachePatch {
        @Replace
        static void put(Object key, Object value) {}
    }
}
