package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;
import java.util.Objects;

/** A task and its outcome. */
public class FutureTask<V> implements RunnableFuture<V> {
    private static final int PENDING = 0;
    private static final int RETURNED = 1;
    private static final int THREW = 2;
    private static final int CANCELLED = 3;
    private static final int INTERRUPTING = 4;

    private volatile int state;
    /** Dropped at the end, with whatever only it refers to. */
    private Callable<V> task;
    private Thread runner;
    private Object outcome;

    public FutureTask(Callable<V> task) {
        this.task = Objects.requireNonNull(task);
    }

    public FutureTask(Runnable task, V result) {
        this.task = Executors.callable(task, result);
    }

    @Override
    public void run() {
        perform(true);
    }

    protected boolean runAndReset() {
        return perform(false) && state == PENDING;
    }

    /** Whether the task ran and returned. */
    private boolean perform(boolean keepsResult) {
        Callable<V> claimed = claim();
        if (claimed == null) {
            return false;
        }
        try {
            V result;
            try {
                result = claimed.call();
            } catch (Throwable thrown) {
                setException(thrown);
                return false;
            }
            if (keepsResult) {
                set(result);
            }
            return true;
        } finally {
            // A plain task is over by now, and then only an interrupt cares who ran it.
            if (Machine.mayInterrupt() || getClass() != FutureTask.class) {
                release();
            }
        }
    }

    @Atomic
    private Callable<V> claim() {
        if (state != PENDING || runner != null) {
            return null;
        }
        runner = Thread.currentThread();
        return task;
    }

    /** An interrupt that is meant for this task must not hit the next. */
    @Atomic
    private void release() {
        Machine.await(state != INTERRUPTING, this);
        runner = null;
    }

    protected void set(V result) {
        end(RETURNED, result);
    }

    protected void setException(Throwable thrown) {
        end(THREW, thrown);
    }

    protected void done() {}

    private boolean end(int ending, Object result) {
        if (!record(ending, result)) {
            return false;
        }
        done();
        return true;
    }

    @Atomic
    private boolean record(int ending, Object result) {
        if (state != PENDING) {
            return false;
        }
        state = ending;
        outcome = result;
        task = null;
        if (ending != INTERRUPTING) {
            runner = null;
        }
        return true;
    }

    /** Cancels without calling done, and without making interrupts reachable. */
    final void abandon() {
        record(CANCELLED, null);
    }

    @Override
    public boolean cancel(boolean interrupts) {
        if (!interrupts) {
            return end(CANCELLED, null);
        }
        if (!record(INTERRUPTING, null)) {
            return false;
        }
        try {
            Thread thread = runner();
            if (thread != null) {
                thread.interrupt();
            }
        } finally {
            state = CANCELLED;
            done();
        }
        return true;
    }

    @Atomic
    private Thread runner() {
        return runner;
    }

    @Override
    public boolean isCancelled() {
        return state >= CANCELLED;
    }

    @Override
    public boolean isDone() {
        return state != PENDING;
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        CommonPoolThread.beforeWait(false);
        return report(awaitEnd(false));
    }

    @Override
    public V get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        boolean isTimed = Waits.canExpire(timeout, unit);
        CommonPoolThread.beforeWait(isTimed);
        Ending ending = awaitEnd(isTimed);
        if (!Waits.conclude(ending.state != PENDING)) {
            throw new TimeoutException();
        }
        return report(ending);
    }

    private record Ending(int state, Object outcome) {}

    @Atomic
    private Ending awaitEnd(boolean isTimed) {
        Waits.until(state != PENDING, isTimed, this);
        return new Ending(state, outcome);
    }

    @SuppressWarnings("unchecked")
    private V report(Ending ending) throws InterruptedException, ExecutionException {
        Waits.conclude(ending.state != PENDING);
        if (ending.state == THREW) {
            throw new ExecutionException((Throwable) ending.outcome);
        }
        if (ending.state != RETURNED) {
            throw new CancellationException();
        }
        return (V) ending.outcome;
    }

    @Override
    public String toString() {
        Ending ending = awaitEnd(true);
        return super.toString() + switch (ending.state) {
            case PENDING -> "[Not completed]";
            case RETURNED -> "[Completed normally]";
            case THREW -> "[Completed exceptionally: " + ending.outcome + "]";
            default -> "[Cancelled]";
        };
    }
}
