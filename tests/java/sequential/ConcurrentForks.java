import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** A fork-join pool from its start to its end, used so that every schedule prints the same. */
public class ConcurrentForks {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        System.out.println(pool.getParallelism() + " " + pool.getAsyncMode());
        System.out.println(pool.submit(() -> {
            ForkJoinTask<Integer> first = ForkJoinTask.adapt(() -> 1).fork();
            ForkJoinTask<Integer> second = ForkJoinTask.adapt(() -> 2).fork();
            return first.tryUnfork() + " " + second.tryUnfork() + " " + first.join();
        }).get());
        try {
            pool.submit(() -> Integer.parseInt("x")).get();
        } catch (ExecutionException e) {
            System.out.println(e.getCause().getClass());
        }
        pool.shutdown();
        System.out.println(pool.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS));
        System.out.println(pool.isShutdown() + " " + pool.isTerminated());
        try {
            pool.execute(() -> System.out.println("ran"));
        } catch (RejectedExecutionException e) {
            System.out.println("rejected");
        }
    }
}
