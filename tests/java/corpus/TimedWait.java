// violates: assertion
/** A wait with a time-out is taken to mean that the result has come. */
public class TimedWait {
    static final Object LOCK = new Object();
    static int result;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            synchronized (LOCK) {
                result = 42;
                LOCK.notify();
            }
        }).start();
        synchronized (LOCK) {
            if (result == 0) {
                LOCK.wait(1000);
            }
            assert result == 42;
        }
    }
}
