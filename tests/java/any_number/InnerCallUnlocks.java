import basl.Verify;
import java.util.concurrent.atomic.AtomicInteger;

/** Violated: the innermost recursive call frees the lock, so a second thread gets in too soon. */
public class InnerCallUnlocks {
    static final AtomicInteger LOCK = new AtomicInteger();
    static volatile int depth;

    static void descend(int level) {
        assert depth == level;
        depth++;
        if (level < 2) {
            descend(level + 1);
        } else {
            LOCK.set(0);
        }
        depth--;
    }

    static void work() {
        if (LOCK.compareAndSet(0, 1)) {
            descend(0);
        }
    }

    public static void main(String[] args) {
        while (Verify.choose()) {
            new Thread(InnerCallUnlocks::work).start();
        }
    }
}
