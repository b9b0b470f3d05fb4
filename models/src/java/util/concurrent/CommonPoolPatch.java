package java.util.concurrent;

import basl.model.Before;
import basl.model.From;
import basl.model.Getter;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/**
 * The common pool's size depends on the machine, so the pool is made when it is first needed, for
 * each number of processors that is tried. What the JDK's initialisers keep of it is not used.
 */
@Patch("java.util.concurrent.ForkJoinPool")
final class CommonPoolPatch {
    /** From this release on, CompletableFuture uses even a pool of one thread. */
    private static final int ALWAYS_POOLED = 25;

    private static ForkJoinPool common;

    private CommonPoolPatch(byte forCommonPool) {}

    private static native ForkJoinPool asyncCommonPool();

    private static final class Chosen {
        static final ForkJoinPool POOL;

        static {
            if (Machine.isKnown("isBooting")) {
                Machine.unsupported("choosing the size of the common pool while booting");
            }
            POOL = (ForkJoinPool) (Object) new CommonPoolPatch((byte) 0);
            Made.pool = POOL;
        }
    }

    private static final class Made {
        static volatile ForkJoinPool pool;
    }

    @Before({"commonPool", "getCommonPoolParallelism", "asyncCommonPool"})
    static void make() {
        pool();
    }

    static ForkJoinPool pool() {
        return Machine.isKnown("isBooting") ? common : Chosen.POOL;
    }

    /** Every join looks into it. Until it is made, the initialiser's empty one does as well. */
    @Getter("common")
    static ForkJoinPool poolIfMade() {
        if (Machine.isKnown("isBooting") || !ForkJoinPatch.isKnownRelease()) {
            return pool();
        }
        ForkJoinPool made = Made.pool;
        return made == null ? common : made;
    }

    /** Outside a pool, a task is forked into the common one. */
    @Patch("java.util.concurrent.ForkJoinTask")
    static final class ForkPatch {
        @Before
        static void fork() {
            if (!ForkJoinTask.inForkJoinPool()) {
                pool();
            }
        }
    }

    @Getter("COMMON_PARALLELISM")
    static int parallelism() {
        return pool().getParallelism();
    }

    /** A pool without a given size has a thread for each processor. */
    @Before("<init>")
    static void withoutSize(Object self) {
        Machine.makeKnown("countsProcessors");
    }

    /** The common pool has one less. */
    @From("java.util.concurrent.ForkJoinPool")
    @Patch("java.lang.Runtime")
    static final class ProcessorsPatch {
        @Replace
        int availableProcessors() {
            return Processors.countForPool();
        }
    }

    /** With a pool of one thread, it starts a thread for each task. */
    @Patch("java.util.concurrent.CompletableFuture")
    static final class FuturePatch {
        @Getter("USE_COMMON_POOL")
        static boolean isPooled() {
            return !Machine.isKnown("isBooting") && parallelism() > 1;
        }

        @Getter("ASYNC_POOL")
        static Object executor() {
            if (Machine.release() >= ALWAYS_POOLED) {
                return asyncCommonPool();
            }
            return isPooled() ? pool() : new ThreadPerTaskPatch();
        }
    }

    /** Its executor without a pool. */
    @Patch("java.util.concurrent.CompletableFuture$ThreadPerTaskExecutor")
    static final class ThreadPerTaskPatch {}

    /** Into how many parts a parallel stream is cut. */
    @Patch("java.util.stream.AbstractTask")
    static final class StreamPatch {
        @Getter("LEAF_TARGET")
        static int parts() {
            return parallelism() << 2;
        }
    }
}
