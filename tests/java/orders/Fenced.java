// holds:
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

/** A full fence prevents that. */
public class Fenced {
    static final AtomicInteger X = new AtomicInteger();
    static final AtomicInteger Y = new AtomicInteger();
    static int sawX;
    static int sawY;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            X.lazySet(1);
            VarHandle.fullFence();
            sawY = Y.get();
        });
        other.start();
        Y.setRelease(1);
        VarHandle.fullFence();
        sawX = X.getAcquire();
        other.join();
        assert sawX + sawY > 0;
    }
}
