package java.util.concurrent.locks;

import basl.concurrent.Line;
import basl.concurrent.Turnstile;
import basl.concurrent.Waiter;
import basl.model.Machine;

/** The monitor behind a fair ReentrantLock, which threads take in the order of their arrival. */
final class FairMutex extends Mutex {
    private final Turnstile entrance = new Turnstile(this) {
        @Override
        protected boolean isAvailable(int request) {
            return FairMutex.this.isAvailable();
        }

        @Override
        protected void take(int request) {
            Machine.lock(FairMutex.this);
        }

        @Override
        protected boolean barges(int request) {
            return isHeld();
        }

        @Override
        protected void blameHolders(int request, boolean isFirm) {
            Machine.blame(Machine.owner(FairMutex.this), isFirm);
        }
    };

    FairMutex(ReentrantLock lock) {
        super(lock);
    }

    @Override
    void lock() {
        entrance.acquire(0);
    }

    @Override
    boolean lockInterruptibly(boolean isTimed) throws InterruptedException {
        return entrance.acquireInterruptibly(0, isTimed);
    }

    @Override
    Line line() {
        return entrance.line;
    }

    @Override
    public void readmit(Waiter waiter) {
        entrance.line.add(waiter);
    }

    @Override
    public void reacquire(Waiter waiter, int holds) {
        entrance.awaitTurn(waiter);
        super.reacquire(waiter, holds - 1);
    }
}
