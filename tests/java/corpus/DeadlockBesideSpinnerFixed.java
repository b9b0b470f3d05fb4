// violates: nothing
/** The two threads agree on an order, and then stop the third. */
public class DeadlockBesideSpinnerFixed {
    static volatile boolean isDone;

    static void finish(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                isDone = true;
            }
        }
    }

    public static void main(String[] args) {
        Object left = new Object();
        Object right = new Object();
        new Thread(() -> {
            while (!isDone) {
                Thread.onSpinWait();
            }
        }).start();
        new Thread(() -> finish(left, right)).start();
        finish(left, right);
    }
}
