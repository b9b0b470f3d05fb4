// violates: deadlock
/** Two threads block each other while a third can always move. */
public class DeadlockBesideSpinner {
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
        finish(right, left);
    }
}
