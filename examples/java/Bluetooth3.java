import basl.Verify;

/**
 * A Bluetooth driver that serves any number of requests while one thread stops it.
 * Right: a request increments first, and one that is refused decrements once.
 */
public class Bluetooth3 {
    private int pending = 1;
    private volatile boolean isStopping;
    private boolean isDrained;
    private volatile boolean isStopped;

    private synchronized void increment() {
        pending++;
    }

    /** The last one to leave tells the stopper. */
    private synchronized void leave() {
        if (--pending == 0) {
            isDrained = true;
            notifyAll();
        }
    }

    private boolean enter() {
        increment();
        if (isStopping) {
            leave();
            return false;
        }
        return true;
    }

    private void add() {
        if (enter()) {
            assert !isStopped;
            leave();
        }
    }

    private void stop() throws InterruptedException {
        isStopping = true;
        leave();
        synchronized (this) {
            while (!isDrained) {
                wait();
            }
        }
        isStopped = true;
    }

    public static void main(String[] args) throws InterruptedException {
        Bluetooth3 driver = new Bluetooth3();
        while (Verify.choose()) {
            new Thread(driver::add).start();
        }
        driver.stop();
    }
}
