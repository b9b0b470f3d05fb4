import basl.Verify;
import java.util.concurrent.atomic.AtomicInteger;

/** Violated: the count is read again after the decrement, so two threads both close. */
public class ReleaseReadsAgain {
    private final AtomicInteger references = new AtomicInteger(1);
    private final AtomicInteger closings = new AtomicInteger();

    void release() {
        references.decrementAndGet();
        if (references.get() == 0) {
            int times = closings.incrementAndGet();
            assert times == 1;
        }
    }

    public static void main(String[] args) {
        ReleaseReadsAgain resource = new ReleaseReadsAgain();
        while (Verify.choose()) {
            resource.references.incrementAndGet();
            new Thread(resource::release).start();
        }
        resource.release();
    }
}
