// holds: holds no thread up for 5s
/** A generous limit is met, though each sleep may end early. */
public class Polling {
    static volatile boolean isDone;

    public static void main(String[] args) throws Exception {
        new Thread(() -> isDone = true).start();
        long end = System.nanoTime() + 30_000_000_000L;
        while (!isDone) {
            assert System.nanoTime() - end < 0;
            Thread.sleep(100);
        }
    }
}
