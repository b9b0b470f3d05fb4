package java.lang;

import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.ArrayList;
import java.util.List;

/** The virtual machine. */
@Patch("java.lang.Runtime")
final class RuntimePatch {
    private static final long MEMORY = 1L << 30;

    private native void originalExit(int status);

    @Replace
    int availableProcessors() {
        return Processors.count();
    }

    @From("program")
    @Before("availableProcessors")
    static void doubtProcessors() {
        Machine.doubt("the number of processors can have any value; use a constant instead");
    }

    @Replace({"freeMemory", "totalMemory", "maxMemory"})
    long memory() {
        return MEMORY;
    }

    @From("program")
    @Before({"freeMemory", "totalMemory", "maxMemory"})
    static void doubtMemory() {
        Machine.doubt("the size of the memory can have any value; use a constant instead");
    }

    @Replace({"gc", "runFinalization"})
    void collect() {}

    /** A program that asks for a collection may count on it. */
    @From({"program", "library"})
    @Patch({"java.lang.Runtime", "java.lang.System"})
    static final class CollectionPatch {
        @Before
        static void gc() {
            Machine.makeKnown("collects");
        }
    }

    /** What the JDK forgets or shuts down once the program has let go of it. */
    @Patch({"java.util.logging.LogManager$LoggerWeakRef",
        "java.util.concurrent.Executors$FinalizableDelegatedExecutorService",
        "java.util.concurrent.Executors$AutoShutdownDelegatedExecutorService"})
    static final class CollectablePatch {
        @Before("<init>")
        static void create() {
            if (Machine.isKnown("collects") && !Machine.isKnown("isBooting")) {
                Machine.doubt("a logger or an executor may be collected; leave System.gc out");
            }
        }
    }

    @Before
    static void addShutdownHook() {
        Machine.makeKnown("hasShutdownHooks");
    }

    @Replace
    void exit(int status) {
        Tests.beforeExit();
        if (Machine.isKnown("hasShutdownHooks")) {
            originalExit(status);
        }
        End.halt();
    }

    @Replace
    void halt(int status) {
        Tests.beforeExit();
        End.halt();
    }

    /** What runs the hooks. */
    @Patch("java.lang.Shutdown")
    static final class ShutdownPatch {
        @Replace
        static void beforeHalt() {}

        @Replace
        static void logRuntimeExit(int status) {}

        @Replace
        static void halt0(int status) {
            End.halt();
        }
    }

    /** Any hook may be held up, so the order in which they are started does not matter. */
    @From("java.lang.ApplicationShutdownHooks")
    @Patch("java.util.IdentityHashMap")
    static final class HooksPatch {
        private Object[] table;

        @Replace
        Object keySet() {
            List<Object> keys = new ArrayList<>();
            for (int i = 0; i < table.length; i += 2) {
                if (table[i] != null) {
                    keys.add(table[i]);
                }
            }
            return keys;
        }
    }

    /** No hook can tell whether the others have begun to shut the machine down. */
    @Patch("jdk.internal.misc.VM")
    static final class LevelPatch {
        @Replace
        static void shutdown() {}
    }
}
