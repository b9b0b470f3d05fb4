// violates: nothing
import java.util.concurrent.atomic.AtomicLong;

/** An AtomicLong counts and answers in one step. */
public class AdderSnapshotFixed {
    static final AtomicLong VISITS = new AtomicLong();
    static volatile boolean isGreeted;

    static void visit() {
        if (VISITS.incrementAndGet() == 1) {
            isGreeted = true;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(AdderSnapshotFixed::visit);
        other.start();
        visit();
        other.join();
        assert isGreeted;
    }
}
