import java.util.concurrent.atomic.AtomicInteger;

/** After long ordinary work, each thread checks the last ticket and then takes it. */
public final class LateCheck {
    static final AtomicInteger DONE = new AtomicInteger();
    static final AtomicInteger TICKETS = new AtomicInteger(1);

    private LateCheck() {}

    static void work(int rounds) {
        for (int round = 0; round < rounds; round++) {
            DONE.incrementAndGet();
        }
        if (TICKETS.get() > 0) {
            assert TICKETS.decrementAndGet() >= 0;
        }
    }

    public static void main(String[] args) {
        int rounds = Integer.parseInt(args[0]);
        new Thread(() -> work(rounds)).start();
        new Thread(() -> work(rounds)).start();
        work(rounds);
    }
}
