// violates: nothing
/** The loop waits until the worker has ended. */
public class WatchedStateFixed {
    static volatile boolean isReady;

    static synchronized void work() {
        isReady = true;
    }

    public static void main(String[] args) {
        Thread worker = new Thread(WatchedStateFixed::work);
        worker.start();
        while (worker.getState() != Thread.State.TERMINATED) {
            Thread.yield();
        }
        assert isReady;
    }
}
