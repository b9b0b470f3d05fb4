package java.util.concurrent;

import basl.concurrent.Line;
import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Label;
import java.util.function.Consumer;

/** The workers of a thread pool, and its life cycle. Idle workers see a shutdown for themselves. */
@Label("{pool}")
final class Workforce implements WorkSource.Idler {
    static final int RUNNING = 0;
    static final int SHUT_DOWN = 1;
    static final int STOPPED = 2;
    static final int TIDYING = 3;
    static final int TERMINATED = 4;

    /** What is to be done next for a task, or for a worker that found none. */
    static final int NOTHING = 0;
    static final int HIRE_FOR_TASK = 1;
    static final int HIRE_IDLE = 2;
    static final int REJECT = 3;
    static final int STAY = 4;
    static final int TIDY = 5;

    final ThreadPoolExecutor pool;
    final WorkSource<Runnable> source;
    /** The threads to interrupt, kept only in programs that interrupt. */
    final Line threads = new Line();
    /** Whether a subclass may want to hear of termination before anyone else. */
    private final boolean hasHook;
    volatile int state;
    volatile int size;
    volatile int largest;
    volatile int core;
    volatile int maximum;
    volatile boolean coreMayExpire;
    /** Set by shutdownNow, so that only programs that call it can interrupt. */
    volatile Consumer<Thread> stopper;

    Workforce(ThreadPoolExecutor pool, WorkSource<Runnable> source, boolean hasHook) {
        this.pool = pool;
        this.source = source;
        this.hasHook = hasHook;
    }

    @Override
    public boolean mayGiveUp() {
        return state != RUNNING || coreMayExpire || size > core;
    }

    @Override
    public boolean isStopped() {
        return state >= STOPPED;
    }

    @Atomic
    int admit(Runnable task) {
        if (state != RUNNING) {
            return REJECT;
        }
        if (reserve(core)) {
            return HIRE_FOR_TASK;
        }
        if (source.offerWork(task)) {
            return reserve(1) ? HIRE_IDLE : NOTHING;
        }
        return reserve(maximum) ? HIRE_FOR_TASK : REJECT;
    }

    /** Admits a task that must go through the queue. */
    @Atomic
    int enqueue(Runnable task) {
        if (state != RUNNING) {
            return REJECT;
        }
        source.offerWork(task);
        return reserve(Math.max(core, 1)) ? HIRE_IDLE : NOTHING;
    }

    private boolean hasUse() {
        return state == RUNNING || state == SHUT_DOWN && source.hasWork();
    }

    /** Counts a worker that the caller is to start, unless there are enough. */
    @Atomic
    boolean reserve(int limit) {
        if (size >= limit || !hasUse()) {
            return false;
        }
        size++;
        largest = Math.max(largest, size);
        return true;
    }

    @Atomic
    int retire() {
        boolean isLastResort = size == 1 && source.hasWork();
        if (hasUse() && (state != RUNNING || !mayGiveUp() || isLastResort)) {
            return STAY;
        }
        return dismiss();
    }

    @Atomic
    int dismiss() {
        size--;
        return advance(RUNNING);
    }

    /** Moves on to at least this state, and further if nothing is left to do. */
    @Atomic
    int advance(int least) {
        state = Math.max(state, least);
        if (size > 0 || hasUse() || state >= TIDYING) {
            return NOTHING;
        }
        state = hasHook ? TIDYING : TERMINATED;
        return hasHook ? TIDY : NOTHING;
    }

    /** The threads to interrupt. */
    @Atomic
    Thread[] stop(Consumer<Thread> interrupter) {
        state = Math.max(state, STOPPED);
        stopper = interrupter;
        return threads.threads();
    }

    @Atomic
    boolean awaitTermination(boolean isTimed) {
        return Waits.until(state == TERMINATED, isTimed, pool);
    }
}
