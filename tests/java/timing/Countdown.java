// holds: the clock advances
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** What is left of a short time is passed to each kind of wait. */
public class Countdown {
    public static void main(String[] args) throws Exception {
        long deadline = System.currentTimeMillis() + TimeUnit.SECONDS.toMillis(1);
        Object monitor = new Object();
        long left = deadline - System.currentTimeMillis();
        if (left > 0) {
            assert new LinkedBlockingQueue<String>().poll(left, TimeUnit.MILLISECONDS) == null;
            synchronized (monitor) {
                monitor.wait(left);
            }
            Thread.sleep(left);
        }
    }
}
