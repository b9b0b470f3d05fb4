// violates: nothing
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The size is read outside the lock. */
public class TerminatedHookFixed {
    static final Object LOCK = new Object();
    static int size;

    public static void main(String[] args) {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue) {
            @Override
            protected void terminated() {
                synchronized (LOCK) {
                    size = 0;
                }
            }
        };
        pool.prestartCoreThread();
        pool.shutdown();
        int now = pool.getPoolSize();
        synchronized (LOCK) {
            size = now;
        }
    }
}
