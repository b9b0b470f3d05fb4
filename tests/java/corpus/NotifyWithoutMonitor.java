// violates: exception
/** The thread notifies on one object while it holds the monitor of another. */
public class NotifyWithoutMonitor {
    private final Object lock = new Object();

    void announce() {
        synchronized (lock) {
            notifyAll();
        }
    }

    public static void main(String[] args) {
        new Thread(new NotifyWithoutMonitor()::announce).start();
    }
}
