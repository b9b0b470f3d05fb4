// holds: the clock advances
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What is left of a generous limit is generous. */
public class Deadline {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        new Thread(done::countDown).start();
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        assert done.await(end - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
}
