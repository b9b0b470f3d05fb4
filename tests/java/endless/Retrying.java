import java.util.concurrent.atomic.AtomicInteger;

/** Ends: a weak compare-and-set does not fail for no reason every time. */
public final class Retrying {
    private Retrying() {}

    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        int seen;
        do {
            seen = count.get();
        } while (!count.weakCompareAndSetVolatile(seen, seen + 1));
    }
}
