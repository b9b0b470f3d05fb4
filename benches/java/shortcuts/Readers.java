import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** SynchroniserPatch, and WideSynchroniserPatch on JDK 25: a writer and two readers. */
public class Readers {
    static final ReentrantReadWriteLock LOCK = new ReentrantReadWriteLock();
    static int value;

    static void work(int id) throws Exception {
        Lock lock = id == 0 ? LOCK.writeLock() : LOCK.readLock();
        lock.lock();
        assert (id == 0 ? ++value : value) <= 1;
        lock.unlock();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < 3; i++) {
            int id = i;
            new Thread(() -> {
                try {
                    work(id);
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }).start();
        }
        work(0);
    }
}
