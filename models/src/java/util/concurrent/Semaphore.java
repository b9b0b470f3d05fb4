package java.util.concurrent;

import basl.concurrent.Line;
import basl.concurrent.Turnstile;
import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;
import java.io.Serializable;

/** Permits. Fair or not, a thread that waits for several holds up those in line behind it. */
public class Semaphore implements Serializable {
    private final Permits permits;

    private static final class Permits extends Turnstile {
        final boolean isFair;
        volatile int count;

        Permits(Semaphore semaphore, int count, boolean isFair) {
            super(semaphore);
            this.count = count;
            this.isFair = isFair;
        }

        @Override
        protected boolean isAvailable(int request) {
            return count >= request;
        }

        @Override
        protected void take(int request) {
            count -= request;
        }

        @Override
        protected boolean barges(int request) {
            return !isFair;
        }

        @Override
        protected boolean needsPlace(int request) {
            return isFair || request != 1;
        }

        /** Whether the sum fits. */
        @Atomic
        boolean add(int amount) {
            long sum = (long) count + amount;
            if (sum != (int) sum) {
                return false;
            }
            count = (int) sum;
            return true;
        }

        Line completeLine() {
            if (!isFair) {
                Machine.unsupported("the queue of a semaphore that is not fair");
            }
            return line;
        }
    }

    public Semaphore(int count) {
        this(count, false);
    }

    public Semaphore(int count, boolean isFair) {
        permits = new Permits(this, count, isFair);
    }

    private static int checked(int count) {
        if (count < 0) {
            throw new IllegalArgumentException();
        }
        return count;
    }

    public void acquire() throws InterruptedException {
        permits.acquireInterruptibly(1, false);
    }

    public void acquire(int count) throws InterruptedException {
        permits.acquireInterruptibly(checked(count), false);
    }

    public void acquireUninterruptibly() {
        permits.acquire(1);
    }

    public void acquireUninterruptibly(int count) {
        permits.acquire(checked(count));
    }

    public boolean tryAcquire() {
        return permits.seize(1);
    }

    public boolean tryAcquire(int count) {
        return permits.seize(checked(count));
    }

    public boolean tryAcquire(long timeout, TimeUnit unit) throws InterruptedException {
        return permits.acquireInterruptibly(1, Waits.canExpire(timeout, unit));
    }

    public boolean tryAcquire(int count, long timeout, TimeUnit unit) throws InterruptedException {
        return permits.acquireInterruptibly(checked(count), Waits.canExpire(timeout, unit));
    }

    public void release() {
        give(1);
    }

    public void release(int count) {
        give(checked(count));
    }

    private void give(int count) {
        if (!permits.add(count)) {
            throw new Error("Maximum permit count exceeded");
        }
    }

    protected void reducePermits(int count) {
        if (!permits.add(-checked(count))) {
            throw new Error("Permit count underflow");
        }
    }

    public int availablePermits() {
        return permits.count;
    }

    @Atomic
    public int drainPermits() {
        int count = permits.count;
        permits.count = 0;
        return count;
    }

    public boolean isFair() {
        return permits.isFair;
    }

    public final boolean hasQueuedThreads() {
        return !permits.completeLine().isEmpty();
    }

    public final int getQueueLength() {
        return permits.completeLine().size();
    }

    @Override
    public String toString() {
        return super.toString() + "[Permits = " + permits.count + "]";
    }
}
