package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;

/** A gate that opens for good when its count reaches zero. */
public class CountDownLatch {
    private volatile int count;

    public CountDownLatch(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count < 0");
        }
        this.count = count;
    }

    public void await() throws InterruptedException {
        pass(false);
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return pass(Waits.canExpire(timeout, unit));
    }

    private boolean pass(boolean isTimed) throws InterruptedException {
        CommonPoolThread.beforeWait(isTimed);
        Waits.checkInterrupt();
        return Waits.conclude(awaitZero(isTimed));
    }

    @Atomic
    private boolean awaitZero(boolean isTimed) {
        return Waits.until(count == 0, isTimed, this);
    }

    @Atomic
    public void countDown() {
        if (count > 0) {
            count--;
        }
    }

    public long getCount() {
        return count;
    }

    @Override
    public String toString() {
        return super.toString() + "[Count = " + count + "]";
    }
}
