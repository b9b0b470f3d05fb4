// violated: Outwaited.data is written
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A time-out that expires orders nothing. */
public class Outwaited {
    static int data;

    public static void main(String[] args) throws Exception {
        new Thread(() -> data = 1).start();
        new CountDownLatch(1).await(10, TimeUnit.SECONDS);
        data++;
    }
}
