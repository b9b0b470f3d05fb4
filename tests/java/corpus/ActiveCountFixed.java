// violates: nothing
/** The loop waits until only the main thread is left. */
public class ActiveCountFixed {
    static volatile int result;

    public static void main(String[] args) {
        new Thread(() -> result = 42).start();
        while (Thread.activeCount() > 1) {
            Thread.yield();
        }
        assert result == 42;
    }
}
