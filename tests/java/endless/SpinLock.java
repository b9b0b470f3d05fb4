import java.util.concurrent.atomic.AtomicInteger;

/** Ends: whoever holds the lock gets a turn, and gives it back. */
public final class SpinLock {
    static final AtomicInteger HELD = new AtomicInteger();

    private SpinLock() {}

    static void pass() {
        while (!HELD.compareAndSet(0, 1)) {
            Thread.onSpinWait();
        }
        HELD.set(0);
    }

    public static void main(String[] args) {
        new Thread(SpinLock::pass).start();
        new Thread(SpinLock::pass).start();
        pass();
    }
}
