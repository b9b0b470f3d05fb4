// holds: the clock advances
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** What is left of a short time is passed to each kind of wait. */
public class Countdown {
    public static void main(String[] args) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        Object monitor = new Object();
        long left = deadline - System.nanoTime();
        if (left > 0) {
            assert new LinkedBlockingQueue<String>().poll(left, TimeUnit.NANOSECONDS) == null;
            synchronized (monitor) {
                monitor.wait(Math.max(1, TimeUnit.NANOSECONDS.toMillis(left)));
            }
            Thread.sleep(left / 1_000_000);
        }
    }
}
