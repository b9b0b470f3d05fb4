// violates: nothing
/** The thread is joined. */
public class SleepForResultFixed {
    static int result;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> result = 42);
        worker.start();
        worker.join();
        assert result == 42;
    }
}
