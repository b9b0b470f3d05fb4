import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Pools and futures, used so that every schedule prints the same. */
public class ConcurrentPools {
    /** Prints what each call gives, or the class of what it throws. */
    static void show(Callable<?>... calls) {
        for (Callable<?> call : calls) {
            try {
                System.out.print(call.call() + "; ");
            } catch (Throwable thrown) {
                System.out.print(thrown.getClass().getName() + "; ");
            }
        }
        System.out.println();
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        show(() -> pool.submit(() -> Thread.currentThread().getName()).get());
        show(() -> pool.submit(() -> Integer.parseInt("x")).get());
        show(() -> pool.invokeAll(List.<Callable<Integer>>of(() -> 1, () -> 2)).get(1).get());
        show(() -> pool.invokeAny(List.<Callable<Integer>>of(() -> 3)));
        pool.shutdown();
        show(() -> pool.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS), pool::isTerminated);
        show(() -> pool.submit(() -> 1), pool::shutdownNow, () -> Executors.newFixedThreadPool(0));
        tasks();
        hooks();
    }

    static void tasks() {
        FutureTask<String> task = new FutureTask<>(() -> "done");
        show(task::isDone, () -> task.get(1, TimeUnit.MILLISECONDS));
        task.run();
        show(task::get, () -> task.cancel(true), task::isCancelled);
        FutureTask<String> cancelled = new FutureTask<>(() -> System.out.println("ran"), "done");
        show(() -> cancelled.cancel(true), cancelled::isDone, cancelled::get);
        cancelled.run();
    }

    static void hooks() throws InterruptedException {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue) {
            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {
                System.out.println("after " + thrown);
            }

            @Override
            protected void terminated() {
                System.out.println("terminated");
            }
        };
        pool.execute(() -> System.out.println(Thread.currentThread().getName()));
        pool.shutdown();
        pool.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS);
        show(pool::getCompletedTaskCount, pool::getLargestPoolSize, pool::getPoolSize);
    }
}
