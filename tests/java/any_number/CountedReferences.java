import basl.Verify;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds: a resource retained before each thread starts is not closed while one uses it. */
public class CountedReferences {
    private final AtomicInteger references = new AtomicInteger(1);
    private volatile boolean closed;

    void release() {
        if (references.decrementAndGet() == 0) {
            assert !closed;
            closed = true;
        }
    }

    void use() {
        assert !closed;
        release();
    }

    public static void main(String[] args) {
        CountedReferences resource = new CountedReferences();
        while (Verify.choose()) {
            if (resource.references.get() == Integer.MAX_VALUE) {
                break;
            }
            resource.references.incrementAndGet();
            new Thread(resource::use).start();
        }
        resource.release();
    }
}
