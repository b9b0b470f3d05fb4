// holds: the clock advances
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The clock agrees with sleeps and time-outs. */
public class Elapsed {
    public static void main(String[] args) throws Exception {
        long begin = System.nanoTime();
        Thread.sleep(100);
        new CountDownLatch(1).await(20, TimeUnit.SECONDS);
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - begin);
        assert millis >= 20_100 && millis < 30_000;
    }
}
