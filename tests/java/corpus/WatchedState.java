// violates: assertion
/** The worker is blocked before it has done anything, so that state does not show its progress. */
public class WatchedState {
    static volatile boolean isReady;

    static synchronized void work() {
        isReady = true;
    }

    public static void main(String[] args) {
        Thread worker = new Thread(WatchedState::work);
        synchronized (WatchedState.class) {
            worker.start();
            while (worker.getState() != Thread.State.BLOCKED) {
                Thread.yield();
            }
        }
        assert isReady;
    }
}
