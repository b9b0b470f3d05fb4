package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Machine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Submitting tasks, without a clock: time may run out wherever the real class would look. */
public abstract class AbstractExecutorService implements ExecutorService {
    public AbstractExecutorService() {}

    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return new FutureTask<>(task, result);
    }

    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return new FutureTask<>(task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return executed(newTaskFor(Objects.requireNonNull(task), null));
    }

    @Override
    public <T> Future<T> submit(Runnable task, T result) {
        return executed(newTaskFor(Objects.requireNonNull(task), result));
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return executed(newTaskFor(Objects.requireNonNull(task)));
    }

    private <T> Future<T> executed(RunnableFuture<T> future) {
        execute(future);
        return future;
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        List<Future<T>> futures = new ArrayList<>(tasks.size());
        try {
            for (Callable<T> task : tasks) {
                RunnableFuture<T> future = newTaskFor(task);
                futures.add(future);
                execute(future);
            }
            awaitAll(futures, false);
            return futures;
        } catch (Throwable thrown) {
            cancelAll(futures);
            throw thrown;
        }
    }

    @Override
    public <T> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        boolean isTimed = Waits.canExpire(timeout, unit);
        List<Future<T>> futures = new ArrayList<>(tasks.size());
        boolean isComplete = false;
        try {
            for (Callable<T> task : tasks) {
                futures.add(newTaskFor(task));
            }
            isComplete = timeout > 0 && executeAll(futures, isTimed) && awaitAll(futures, isTimed);
            return futures;
        } finally {
            if (!isComplete) {
                cancelAll(futures);
            }
        }
    }

    /** Whether there was time for all. */
    private <T> boolean executeAll(List<Future<T>> futures, boolean isTimed) {
        for (int i = 0; i < futures.size(); i++) {
            if (i > 0 && isTimed && Machine.choose(0, 1) == 1) {
                return false;
            }
            execute((Runnable) futures.get(i));
        }
        return true;
    }

    /** Whether there was time for all. */
    private static <T> boolean awaitAll(List<Future<T>> futures, boolean isTimed)
            throws InterruptedException {
        for (Future<T> future : futures) {
            try {
                if (isTimed) {
                    future.get(1, TimeUnit.NANOSECONDS);
                } else {
                    future.get();
                }
            } catch (CancellationException | ExecutionException ignored) {
                // The caller finds it in the future.
            } catch (TimeoutException late) {
                return false;
            }
        }
        return true;
    }

    private static <T> void cancelAll(List<Future<T>> futures) {
        for (Future<T> future : futures) {
            future.cancel(true);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        return firstToReturn(tasks, false).get();
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        Future<T> first = firstToReturn(tasks, Waits.canExpire(timeout, unit));
        if (first == null) {
            throw new TimeoutException();
        }
        return first.get();
    }

    /** Null if time runs out. A task is submitted only while no outcome is waiting. */
    private <T> Future<T> firstToReturn(Collection<? extends Callable<T>> tasks, boolean isTimed)
            throws InterruptedException, ExecutionException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException();
        }
        CompletionService<T> service = new ExecutorCompletionService<>(this);
        Iterator<? extends Callable<T>> unsubmitted = tasks.iterator();
        List<Future<T>> futures = new ArrayList<>(tasks.size());
        ExecutionException failure = null;
        try {
            for (int failed = 0; failed < futures.size() || unsubmitted.hasNext(); failed++) {
                Future<T> ended = service.poll();
                while (ended == null && unsubmitted.hasNext()) {
                    futures.add(service.submit(unsubmitted.next()));
                    ended = service.poll();
                }
                if (ended == null) {
                    ended = isTimed ? service.poll(1, TimeUnit.NANOSECONDS) : service.take();
                }
                failure = ended == null ? null : failureOf(ended);
                if (failure == null) {
                    return ended;
                }
            }
            throw failure;
        } finally {
            cancelAll(futures);
        }
    }

    private static ExecutionException failureOf(Future<?> ended) throws InterruptedException {
        try {
            ended.get();
            return null;
        } catch (ExecutionException failure) {
            return failure;
        } catch (RuntimeException thrown) {
            return new ExecutionException(thrown);
        }
    }
}
