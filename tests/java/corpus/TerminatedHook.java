// violates: deadlock
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A pool calls terminated while it holds its main lock, which getPoolSize takes too. */
public class TerminatedHook {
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
        synchronized (LOCK) {
            size = pool.getPoolSize();
        }
    }
}
