// holds:
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;

/** Fences make up for both. */
public class FencedFlag {
    static final AtomicBoolean READY = new AtomicBoolean();
    static int data;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            data = 1;
            VarHandle.releaseFence();
            READY.setOpaque(true);
        });
        other.start();
        if (READY.getOpaque()) {
            VarHandle.acquireFence();
            assert data == 1;
        }
    }
}
