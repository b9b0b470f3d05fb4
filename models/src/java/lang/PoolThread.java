package java.lang;

import basl.model.Label;

/** A thread of a pool, whose name is made only if someone asks for it. */
@Label({"{name}", "pool-{pool}-thread-{index}"})
public final class PoolThread extends Thread {
    private final int pool;
    private final int index;

    public PoolThread(Runnable target, int pool, int index) {
        super(target, false);
        this.pool = pool;
        this.index = index;
    }

    @Override
    String defaultName() {
        return "pool-" + pool + "-thread-" + index;
    }
}
