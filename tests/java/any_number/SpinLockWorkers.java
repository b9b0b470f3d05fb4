import basl.Verify;
import java.util.concurrent.atomic.AtomicBoolean;

/** Holds: a spin lock made with compareAndSet keeps each Thread subclass's mark intact. */
public class SpinLockWorkers {
    static final AtomicBoolean BUSY = new AtomicBoolean();
    static Worker owner;

    static class Worker extends Thread {
        @Override
        public void run() {
            while (!BUSY.compareAndSet(false, true)) {
                Thread.yield();
            }
            assert owner == null;
            owner = this;
            assert owner == this;
            owner = null;
            BUSY.set(false);
        }
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Worker().start();
        }
    }
}
