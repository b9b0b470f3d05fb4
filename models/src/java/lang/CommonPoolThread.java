package java.lang;

import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;

/**
 * A daemon that runs one task for the common pool. The real pool has few threads, so this is right
 * only while tasks that wait cannot take them all.
 */
@Label({"{name}", "ForkJoinPool.commonPool-worker-{index}"})
public final class CommonPoolThread extends Thread {
    private static volatile int created;
    private static volatile int unfinished;
    /** How many of the unfinished tasks have begun a wait that keeps a thread from the others. */
    private static volatile int hoggers;

    private final int index = enrol();
    private boolean isHogger;

    public CommonPoolThread(Runnable target) {
        super(target, true);
    }

    @Atomic
    private static int enrol() {
        count(1, 0);
        return ++created;
    }

    /**
     * Comes before a wait for which the pool starts no spare thread. It does start one for a wait
     * on a Condition, a blocking queue, a barrier, a Phaser or a CompletableFuture.
     */
    public static void beforeWait(boolean isTimed) {
        if (!isTimed && currentThread() instanceof CommonPoolThread thread && !thread.isHogger) {
            thread.isHogger = true;
            count(0, 1);
        }
    }

    @Atomic
    private static void count(int moreUnfinished, int moreHoggers) {
        unfinished += moreUnfinished;
        hoggers += moreHoggers;
        int size = Jdk.leastCommonPoolSize();
        if (hoggers >= size && unfinished > size) {
            Machine.doubt("tasks that wait may take every thread of the common pool; "
                    + "pass an executor");
        }
    }

    @Override
    public void run() {
        try {
            super.run();
        } finally {
            count(-1, isHogger ? -1 : 0);
        }
        if (locals != null) {
            Machine.doubt("a task leaves a thread-local in the common pool, whose threads are "
                    + "reused; remove it, or pass an executor");
        }
    }

    @Override
    String defaultName() {
        Machine.doubt("the name of a thread of the common pool is arbitrary; pass an executor");
        return "ForkJoinPool.commonPool-worker-" + index;
    }
}
