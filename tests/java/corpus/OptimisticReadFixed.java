// violates: nothing
/** What was read counts only if the stamp is still valid. */
import java.util.concurrent.locks.StampedLock;

public class OptimisticReadFixed {
    static final StampedLock LOCK = new StampedLock();
    static volatile int width;
    static volatile int height;

    public static void main(String[] args) {
        new Thread(() -> {
            long stamp = LOCK.writeLock();
            width = 1;
            height = 1;
            LOCK.unlockWrite(stamp);
        }).start();
        long stamp = LOCK.tryOptimisticRead();
        boolean isSquare = width == height;
        if (!LOCK.validate(stamp)) {
            stamp = LOCK.readLock();
            isSquare = width == height;
            LOCK.unlockRead(stamp);
        }
        assert isSquare;
    }
}
