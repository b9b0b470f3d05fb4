// violates: nothing
/** The thread waits on the only monitor that it holds. */
public class NestedMonitorFixed {
    static final Object OUTER = new Object();
    static boolean isReady;

    static void announce() {
        synchronized (OUTER) {
            isReady = true;
            OUTER.notifyAll();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(NestedMonitorFixed::announce).start();
        synchronized (OUTER) {
            while (!isReady) {
                OUTER.wait();
            }
        }
    }
}
