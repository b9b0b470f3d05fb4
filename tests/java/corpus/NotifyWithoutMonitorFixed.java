// violates: nothing
/** The thread notifies on the object whose monitor it holds. */
public class NotifyWithoutMonitorFixed {
    private final Object lock = new Object();

    void announce() {
        synchronized (lock) {
            lock.notifyAll();
        }
    }

    public static void main(String[] args) {
        new Thread(new NotifyWithoutMonitorFixed()::announce).start();
    }
}
