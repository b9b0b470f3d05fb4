// violates: nothing
/** The wait is repeated until the result has come. */
public class TimedWaitFixed {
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
            while (result == 0) {
                LOCK.wait(1000);
            }
            assert result == 42;
        }
    }
}
