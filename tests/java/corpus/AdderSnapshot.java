// violates: assertion
import java.util.concurrent.atomic.LongAdder;

/** The sum of a LongAdder is read apart from the increment, so nobody may be the first. */
public class AdderSnapshot {
    static final LongAdder VISITS = new LongAdder();
    static volatile boolean isGreeted;

    static void visit() {
        VISITS.increment();
        if (VISITS.sum() == 1) {
            isGreeted = true;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(AdderSnapshot::visit);
        other.start();
        visit();
        other.join();
        assert isGreeted;
    }
}
