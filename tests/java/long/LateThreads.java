import java.util.concurrent.atomic.AtomicInteger;

/** Each round has a thread of its own. Only the last round has a check and then an act. */
public final class LateThreads {
    static final AtomicInteger DONE = new AtomicInteger();

    private LateThreads() {}

    static void count(int last) {
        if (DONE.get() < last) {
            DONE.incrementAndGet();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int last = 2 * Integer.parseInt(args[0]) + 1;
        while (DONE.get() < last) {
            Thread helper = new Thread(() -> count(last));
            helper.start();
            count(last);
            helper.join();
        }
        assert DONE.get() == last;
    }
}
