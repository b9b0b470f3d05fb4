// violates: nothing
/** The lock is an object of its own. */
public class BoxedLockFixed {
    static final Object LOCK = new Object();
    static Integer count = 0;

    static void increment() {
        Object lock = LOCK;
        synchronized (lock) {
            count++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            increment();
            increment();
        });
        other.start();
        increment();
        other.join();
        assert count == 3;
    }
}
