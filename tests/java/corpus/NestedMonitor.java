// violates: deadlock
/** Waiting lets go of the inner monitor only, and the notifier needs the outer one. */
public class NestedMonitor {
    static final Object OUTER = new Object();
    static final Object INNER = new Object();
    static boolean isReady;

    static void announce() {
        synchronized (OUTER) {
            synchronized (INNER) {
                isReady = true;
                INNER.notifyAll();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(NestedMonitor::announce).start();
        synchronized (OUTER) {
            synchronized (INNER) {
                while (!isReady) {
                    INNER.wait();
                }
            }
        }
    }
}
