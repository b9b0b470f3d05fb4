// violated: AssertionError
/** A sleep orders nothing in a program that reads the clock either. */
public class TimedSleep {
    static volatile boolean isDone;

    public static void main(String[] args) throws Exception {
        long begin = System.nanoTime();
        new Thread(() -> isDone = true).start();
        Thread.sleep(10_000);
        assert System.nanoTime() - begin < 0 || isDone;
    }
}
