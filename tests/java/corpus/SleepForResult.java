// violates: assertion race
/** Sleeping is no way to wait for another thread. */
public class SleepForResult {
    static int result;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> result = 42);
        worker.start();
        Thread.sleep(1000);
        assert result == 42;
    }
}
