package java.util.concurrent;

import basl.model.Atomic;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** A step that completes one CompletableFuture once all, or any, of some others have ended. */
final class Stage {
    private final Promise[] sources;
    private final boolean needsAll;
    /** Whether the body runs after a failure too. Otherwise that is just passed on. */
    private final boolean seesFailure;
    private final Body body;
    private Promise target;
    private Executor executor;
    private boolean isClaimed;

    /** Gives the target's outcome, or null if it has arranged for another stage to. */
    private interface Body {
        Outcome apply(Outcome input, Promise target) throws Throwable;
    }

    private Stage(boolean needsAll, boolean seesFailure, Body body, CompletionStage<?>... sources) {
        this.needsAll = needsAll;
        this.seesFailure = seesFailure;
        this.body = body;
        this.sources = new Promise[sources.length];
        for (int i = 0; i < sources.length; i++) {
            this.sources[i] = sources[i].toCompletableFuture().promise;
        }
    }

    static <T> Function<T, Void> accepting(Consumer<? super T> action) {
        Objects.requireNonNull(action);
        return value -> {
            action.accept(value);
            return null;
        };
    }

    static Function<Object, Void> running(Runnable action) {
        Objects.requireNonNull(action);
        return accepting(value -> action.run());
    }

    static Stage all(CompletionStage<?>... sources) {
        return new Stage(true, false, (input, target) -> Outcome.of(null), sources);
    }

    static Stage any(CompletionStage<?>... sources) {
        return new Stage(false, false, (input, target) -> input, sources);
    }

    private static <T> Body applying(Function<T, ?> function) {
        Objects.requireNonNull(function);
        return (input, target) -> Outcome.of(function.apply(input.value()));
    }

    static Stage map(CompletionStage<?> source, Function<?, ?> function) {
        return new Stage(true, false, applying(function), source);
    }

    static Stage either(CompletionStage<?> one, CompletionStage<?> other, Function<?, ?> function) {
        return new Stage(false, false, applying(function), one, other);
    }

    static <T, U> Stage combine(
            CompletionStage<?> one, CompletionStage<?> other, BiFunction<T, U, ?> function) {
        Objects.requireNonNull(function);
        Promise second = other.toCompletableFuture().promise;
        Function<T, ?> withSecond = first -> function.apply(first, second.outcome.value());
        return new Stage(true, false, applying(withSecond), one, second.future);
    }

    static <T, U> Stage acceptBoth(
            CompletionStage<?> one, CompletionStage<?> other, BiConsumer<T, U> action) {
        Objects.requireNonNull(action);
        return combine(one, other, (T first, U second) -> {
            action.accept(first, second);
            return null;
        });
    }

    static Stage runAfterBoth(CompletionStage<?> one, CompletionStage<?> other, Runnable action) {
        return new Stage(true, false, applying(running(action)), one, other);
    }

    static <T> Stage compose(
            CompletionStage<?> source, Function<T, ? extends CompletionStage<?>> function) {
        Objects.requireNonNull(function);
        Body body = (input, target) -> relay(function.apply(input.value()), target);
        return new Stage(true, false, body, source);
    }

    private static Outcome relay(CompletionStage<?> source, Promise target) {
        Stage stage = any(source);
        stage.target = target;
        Promise inner = stage.sources[0];
        return inner.subscribe(stage) ? null : inner.outcome.relayed();
    }

    static <T> Stage handle(CompletionStage<?> source, BiFunction<T, Throwable, ?> function) {
        Objects.requireNonNull(function);
        Body body = (input, target) -> Outcome.of(function.apply(input.value(), input.thrown()));
        return new Stage(true, true, body, source);
    }

    static <T> Stage observe(CompletionStage<?> source, BiConsumer<T, ? super Throwable> action) {
        Objects.requireNonNull(action);
        return new Stage(true, true, (input, target) -> {
            try {
                action.accept(input.value(), input.thrown());
            } catch (Throwable thrown) {
                if (input.thrown() == null) {
                    throw thrown;
                }
                if (thrown != input.thrown()) {
                    input.thrown().addSuppressed(thrown);
                }
            }
            return input.relayed();
        }, source);
    }

    static Stage recover(CompletionStage<?> source, Function<Throwable, ?> function) {
        Objects.requireNonNull(function);
        Body body = (input, target) ->
                input.thrown() == null ? input : Outcome.of(function.apply(input.thrown()));
        return new Stage(true, true, body, source);
    }

    static Stage recoverWith(
            CompletionStage<?> source, Function<Throwable, ? extends CompletionStage<?>> function) {
        Objects.requireNonNull(function);
        Body body = (input, target) ->
                input.thrown() == null ? input : relay(function.apply(input.thrown()), target);
        return new Stage(true, true, body, source);
    }

    /** Makes this stage complete a new future, on an executor unless that is null. */
    <U> CompletableFuture<U> feed(CompletableFuture<U> future, Executor runner) {
        target = future.promise;
        executor = runner;
        if (input() != null) {
            fire();
            return future;
        }
        boolean isOvertaken = false;
        for (Promise source : sources) {
            isOvertaken |= !source.subscribe(this);
        }
        if (isOvertaken && input() != null) {
            fire();
            helpSources();
        }
        return future;
    }

    /** Null until it is time. Of all, it is the first failure, or else the first value. */
    @Atomic
    private Outcome input() {
        Outcome input = null;
        for (Promise source : sources) {
            Outcome outcome = source.outcome;
            if (needsAll ? outcome == null : outcome != null) {
                return outcome;
            }
            if (input == null || input.thrown() == null && outcome.thrown() != null) {
                input = outcome;
            }
        }
        return needsAll && input == null ? Outcome.of(null) : input;
    }

    /** The input, for the one thread that is to act on it. */
    @Atomic
    private Outcome claim() {
        Outcome input = isClaimed || target.outcome != null ? null : input();
        isClaimed |= input != null;
        return input;
    }

    /** Acts if it is time. Gives the target if that has ended and has stages of its own to run. */
    Promise fire() {
        Outcome input = claim();
        if (input == null) {
            return null;
        }
        if (input.thrown() != null && !seesFailure) {
            return settle(input.relayed());
        }
        if (executor == null) {
            return perform(input);
        }
        try {
            executor.execute(() -> {
                Promise settled = target.outcome == null ? perform(input) : null;
                helpSources();
                if (settled != null) {
                    settled.runDependents();
                }
            });
            return null;
        } catch (Throwable thrown) {
            return settle(Outcome.failure(thrown).relayed());
        }
    }

    private Promise perform(Outcome input) {
        try {
            return settle(body.apply(input, target));
        } catch (Throwable thrown) {
            return settle(Outcome.failure(thrown).relayed());
        }
    }

    private Promise settle(Outcome outcome) {
        return outcome != null && target.settle(outcome) ? target : null;
    }

    private void helpSources() {
        for (Promise source : sources) {
            if (source.outcome != null) {
                source.runDependents();
            }
        }
    }
}
