import basl.Verify;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Violated: an AtomicBoolean is read and set in two steps, so two threads both become leader. */
public class FlagTestedThenSet {
    static final AtomicBoolean TAKEN = new AtomicBoolean();
    static final AtomicInteger LEADERS = new AtomicInteger();

    static void elect() {
        if (!TAKEN.get()) {
            TAKEN.set(true);
            int leaders = LEADERS.incrementAndGet();
            assert leaders == 1;
        }
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Thread(FlagTestedThenSet::elect).start();
        }
    }
}
