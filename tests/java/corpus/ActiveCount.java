// violates: assertion
/** The loop that waits for the workers to end allows for one thread too many. */
public class ActiveCount {
    static volatile int result;

    public static void main(String[] args) {
        new Thread(() -> result = 42).start();
        while (Thread.activeCount() > 2) {
            Thread.yield();
        }
        assert result == 42;
    }
}
