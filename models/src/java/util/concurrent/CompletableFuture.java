package java.util.concurrent;

import basl.concurrent.Waits;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A result to come. The common pool is a new daemon thread for each task. */
public class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    final Promise promise = new Promise(this);

    public CompletableFuture() {}

    public static <U> CompletableFuture<U> completedFuture(U value) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.promise.settle(Outcome.of(value));
        return future;
    }

    public static <U> CompletableFuture<U> failedFuture(Throwable thrown) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.promise.settle(Outcome.failure(thrown));
        return future;
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier) {
        return supplyAsync(supplier, CompletableFuture::executeInCommonPool);
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> supplier, Executor executor) {
        return new CompletableFuture<U>().completeAsync(supplier, executor);
    }

    public static CompletableFuture<Void> runAsync(Runnable action) {
        return runAsync(action, CompletableFuture::executeInCommonPool);
    }

    public static CompletableFuture<Void> runAsync(Runnable action, Executor executor) {
        Function<Object, Void> function = Stage.running(action);
        return supplyAsync(() -> function.apply(null), executor);
    }

    public static CompletableFuture<Void> allOf(CompletableFuture<?>... futures) {
        return Stage.all(futures).feed(new CompletableFuture<>(), null);
    }

    public static CompletableFuture<Object> anyOf(CompletableFuture<?>... futures) {
        return Stage.any(futures).feed(new CompletableFuture<>(), null);
    }

    private static void executeInCommonPool(Runnable task) {
        new CommonPoolThread(Objects.requireNonNull(task)).start();
    }

    public Executor defaultExecutor() {
        return CompletableFuture::executeInCommonPool;
    }

    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new CompletableFuture<>();
    }

    @Override
    public CompletableFuture<T> toCompletableFuture() {
        return this;
    }

    public CompletableFuture<T> copy() {
        return derive(Stage.any(this), null);
    }

    public boolean complete(T value) {
        return promise.complete(Outcome.of(value));
    }

    public boolean completeExceptionally(Throwable thrown) {
        return promise.complete(Outcome.failure(thrown));
    }

    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier) {
        return completeAsync(supplier, defaultExecutor());
    }

    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        Objects.requireNonNull(supplier);
        executor.execute(() -> {
            Outcome outcome = promise.outcome;
            try {
                outcome = outcome != null ? outcome : Outcome.of(supplier.get());
            } catch (Throwable thrown) {
                outcome = Outcome.failure(thrown).relayed();
            }
            promise.complete(outcome);
        });
        return this;
    }

    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        return expire(timeout, unit, () -> completeExceptionally(new TimeoutException()));
    }

    public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
        return expire(timeout, unit, () -> complete(value));
    }

    private CompletableFuture<T> expire(long timeout, TimeUnit unit, Runnable action) {
        if (Waits.canExpire(timeout, unit) && promise.outcome == null) {
            executeInCommonPool(action);
        }
        return this;
    }

    @Override
    public boolean cancel(boolean interrupts) {
        return promise.complete(Outcome.failure(new CancellationException())) || isCancelled();
    }

    @Override
    public boolean isCancelled() {
        Outcome outcome = promise.outcome;
        return outcome != null && outcome.thrown() instanceof CancellationException;
    }

    public boolean isCompletedExceptionally() {
        Outcome outcome = promise.outcome;
        return outcome != null && outcome.thrown() != null;
    }

    @Override
    public boolean isDone() {
        return promise.outcome != null;
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        Outcome outcome = promise.await(false, true);
        Waits.conclude(outcome != null);
        return outcome.reportToGet();
    }

    @Override
    public T get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        Outcome outcome = promise.await(Waits.canExpire(timeout, unit), true);
        if (!Waits.conclude(outcome != null)) {
            throw new TimeoutException();
        }
        return outcome.reportToGet();
    }

    public T join() {
        return promise.await(false, false).reportToJoin();
    }

    public T getNow(T otherwise) {
        Outcome outcome = promise.outcome;
        return outcome == null ? otherwise : outcome.reportToJoin();
    }

    @Override
    public String toString() {
        Outcome outcome = promise.outcome;
        if (outcome == null) {
            return super.toString() + "[Not completed]";
        }
        String how = outcome.thrown() == null ? "normally" : "exceptionally: " + outcome.thrown();
        return super.toString() + "[Completed " + how + "]";
    }

    private static Executor given(Executor executor) {
        return Objects.requireNonNull(executor);
    }

    private <U> CompletableFuture<U> derive(Stage stage, Executor executor) {
        return stage.feed(newIncompleteFuture(), executor);
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> function) {
        return derive(Stage.map(this, function), null);
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> function) {
        return derive(Stage.map(this, function), defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(
            Function<? super T, ? extends U> function, Executor executor) {
        return derive(Stage.map(this, function), given(executor));
    }

    @Override
    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return derive(Stage.map(this, Stage.accepting(action)), null);
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action) {
        return derive(Stage.map(this, Stage.accepting(action)), defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return derive(Stage.map(this, Stage.accepting(action)), given(executor));
    }

    @Override
    public CompletableFuture<Void> thenRun(Runnable action) {
        return derive(Stage.map(this, Stage.running(action)), null);
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable action) {
        return derive(Stage.map(this, Stage.running(action)), defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
        return derive(Stage.map(this, Stage.running(action)), given(executor));
    }

    @Override
    public <U> CompletableFuture<U> thenCompose(
            Function<? super T, ? extends CompletionStage<U>> function) {
        return derive(Stage.compose(this, function), null);
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> function) {
        return derive(Stage.compose(this, function), defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> function, Executor executor) {
        return derive(Stage.compose(this, function), given(executor));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombine(CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> function) {
        return derive(Stage.combine(this, other, function), null);
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> function) {
        return derive(Stage.combine(this, other, function), defaultExecutor());
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> function, Executor executor) {
        return derive(Stage.combine(this, other, function), given(executor));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return derive(Stage.acceptBoth(this, other, action), null);
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return derive(Stage.acceptBoth(this, other, action), defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(CompletionStage<? extends U> other,
            BiConsumer<? super T, ? super U> action, Executor executor) {
        return derive(Stage.acceptBoth(this, other, action), given(executor));
    }

    @Override
    public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return derive(Stage.runAfterBoth(this, other, action), null);
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return derive(Stage.runAfterBoth(this, other, action), defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        return derive(Stage.runAfterBoth(this, other, action), given(executor));
    }

    @Override
    public <U> CompletableFuture<U> applyToEither(
            CompletionStage<? extends T> other, Function<? super T, U> function) {
        return derive(Stage.either(this, other, function), null);
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> function) {
        return derive(Stage.either(this, other, function), defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(CompletionStage<? extends T> other,
            Function<? super T, U> function, Executor executor) {
        return derive(Stage.either(this, other, function), given(executor));
    }

    @Override
    public CompletableFuture<Void> acceptEither(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        return derive(Stage.either(this, other, Stage.accepting(action)), null);
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        return derive(Stage.either(this, other, Stage.accepting(action)), defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
        return derive(Stage.either(this, other, Stage.accepting(action)), given(executor));
    }

    @Override
    public CompletableFuture<Void> runAfterEither(CompletionStage<?> other, Runnable action) {
        return derive(Stage.either(this, other, Stage.running(action)), null);
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
        return derive(Stage.either(this, other, Stage.running(action)), defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        return derive(Stage.either(this, other, Stage.running(action)), given(executor));
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> function) {
        return derive(Stage.handle(this, function), null);
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> function) {
        return derive(Stage.handle(this, function), defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> function, Executor executor) {
        return derive(Stage.handle(this, function), given(executor));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return derive(Stage.observe(this, action), null);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return derive(Stage.observe(this, action), defaultExecutor());
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(
            BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return derive(Stage.observe(this, action), given(executor));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> function) {
        return derive(Stage.recover(this, function), null);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> function) {
        return derive(Stage.recover(this, function), defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(
            Function<Throwable, ? extends T> function, Executor executor) {
        return derive(Stage.recover(this, function), given(executor));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(
            Function<Throwable, ? extends CompletionStage<T>> function) {
        return derive(Stage.recoverWith(this, function), null);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> function) {
        return derive(Stage.recoverWith(this, function), defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> function, Executor executor) {
        return derive(Stage.recoverWith(this, function), given(executor));
    }
}
