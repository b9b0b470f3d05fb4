package java.lang;

import basl.model.Atomic;
import basl.model.Label;
import basl.model.Machine;

/** A daemon that runs one task for the common pool. */
@Label({"{name}", "ForkJoinPool.commonPool-worker-{index}"})
public final class CommonPoolThread extends Thread {
    private static volatile int created;

    private final int index = nextIndex();

    public CommonPoolThread(Runnable target) {
        super(target, true);
    }

    @Atomic
    private static int nextIndex() {
        return ++created;
    }

    @Override
    public void run() {
        super.run();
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
