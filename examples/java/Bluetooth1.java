import basl.Verify;

/**
 * A Bluetooth driver that serves any number of requests while one thread stops it.
 * Wrong: the driver can stop between a request's test of the flag and its increment.
 */
public class Bluetooth1 {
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
        if (isStopping) {
            return false;
        }
        increment();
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
        Bluetooth1 driver = new Bluetooth1();
        while (Verify.choose()) {
            new Thread(driver::add).start();
        }
        driver.stop();
    }
}
