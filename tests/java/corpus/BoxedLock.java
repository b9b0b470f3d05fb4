// violates: assertion race
/** Incrementing a boxed count replaces the very object that is locked. */
public class BoxedLock {
    static Integer count = 0;

    static void increment() {
        Object lock = count;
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
