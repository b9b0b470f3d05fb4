import java.util.concurrent.CountDownLatch;

/** Ends: a deadlock is the end of a run, and another property. */
public final class Stuck {
    private Stuck() {}

    public static void main(String[] args) throws Exception {
        new CountDownLatch(1).await();
    }
}
