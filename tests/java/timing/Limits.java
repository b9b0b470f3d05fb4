// holds: a time-out of 5s or more; with -- latch 10 60000
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** A worker sleeps for args[1] milliseconds, and main waits for args[2] in the way of args[0]. */
public class Limits {
    static long work;
    static volatile boolean isDone;

    interface Action {
        void run() throws Exception;
    }

    static Thread later(Action action) {
        Thread worker = new Thread(() -> {
            try {
                Thread.sleep(work);
                action.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        worker.setDaemon(true);
        worker.start();
        return worker;
    }

    static boolean takes(BlockingQueue<String> queue, long limit) throws Exception {
        later(() -> queue.put(""));
        return queue.poll(limit, TimeUnit.MILLISECONDS) != null;
    }

    static boolean isInTime(String way, long limit) throws Exception {
        switch (way) {
            case "join":
                Thread worker = later(() -> isDone = true);
                worker.join(limit);
                return isDone;
            case "wait":
                synchronized (way) {
                    later(() -> {
                        synchronized (way) {
                            isDone = true;
                            way.notify();
                        }
                    });
                    way.wait(limit);
                    return isDone;
                }
            case "park":
                Thread main = Thread.currentThread();
                later(() -> {
                    isDone = true;
                    LockSupport.unpark(main);
                });
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(limit));
                return isDone;
            case "latch":
                CountDownLatch latch = new CountDownLatch(1);
                later(latch::countDown);
                return latch.await(limit, TimeUnit.MILLISECONDS);
            case "semaphore":
                Semaphore permits = new Semaphore(0);
                later(permits::release);
                return permits.tryAcquire(limit, TimeUnit.MILLISECONDS);
            case "lock":
                Lock lock = new ReentrantLock();
                CountDownLatch taken = new CountDownLatch(1);
                new Thread(() -> {
                    lock.lock();
                    taken.countDown();
                    try {
                        Thread.sleep(work);
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                    lock.unlock();
                }).start();
                taken.await();
                return lock.tryLock(limit, TimeUnit.MILLISECONDS);
            default:
                return isGivenInTime(way, limit);
        }
    }

    static boolean isGivenInTime(String way, long limit) throws Exception {
        switch (way) {
            case "array":
                return takes(new ArrayBlockingQueue<>(1), limit);
            case "linked":
                return takes(new LinkedBlockingQueue<>(), limit);
            case "synchronous":
                return takes(new SynchronousQueue<>(), limit);
            case "task":
                FutureTask<Boolean> task = new FutureTask<>(() -> true);
                later(task::run);
                return task.get(limit, TimeUnit.MILLISECONDS);
            case "stage":
                CompletableFuture<Boolean> stage = new CompletableFuture<>();
                later(() -> stage.complete(true));
                return stage.get(limit, TimeUnit.MILLISECONDS);
            case "exchanger":
                Exchanger<Boolean> exchanger = new Exchanger<>();
                later(() -> exchanger.exchange(true));
                return exchanger.exchange(false, limit, TimeUnit.MILLISECONDS);
            default:
                ExecutorService pool = Executors.newFixedThreadPool(1);
                pool.submit(() -> {
                    Thread.sleep(work);
                    return null;
                });
                pool.shutdown();
                return pool.awaitTermination(limit, TimeUnit.MILLISECONDS);
        }
    }

    public static void main(String[] args) throws Exception {
        work = Long.parseLong(args[1]);
        assert isInTime(args[0], Long.parseLong(args[2]));
    }
}
