// violates: assertion
/** A link is changed after a separate test that it is not marked as deleted. */
import java.util.concurrent.atomic.AtomicMarkableReference;

public class MarkedLink {
    public static void main(String[] args) throws InterruptedException {
        AtomicMarkableReference<String> link = new AtomicMarkableReference<>("old", false);
        Thread deleter = new Thread(() -> {
            while (!link.attemptMark(link.getReference(), true)) {
                Thread.onSpinWait();
            }
        });
        deleter.start();
        if (!link.isMarked()) {
            link.set("new", false);
        }
        deleter.join();
        assert link.isMarked();
    }
}
