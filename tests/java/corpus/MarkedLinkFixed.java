// violates: nothing
/** One compare-and-set tests the mark and changes the link. */
import java.util.concurrent.atomic.AtomicMarkableReference;

public class MarkedLinkFixed {
    public static void main(String[] args) throws InterruptedException {
        AtomicMarkableReference<String> link = new AtomicMarkableReference<>("old", false);
        Thread deleter = new Thread(() -> {
            while (!link.attemptMark(link.getReference(), true)) {
                Thread.onSpinWait();
            }
        });
        deleter.start();
        link.compareAndSet("old", "new", false, false);
        deleter.join();
        assert link.isMarked();
    }
}
