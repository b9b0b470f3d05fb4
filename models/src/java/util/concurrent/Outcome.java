package java.util.concurrent;

import java.util.Objects;

/** How a CompletableFuture ended: with a value, unless something was thrown. */
record Outcome(Object result, Throwable thrown) {
    static Outcome of(Object value) {
        return new Outcome(value, null);
    }

    static Outcome failure(Throwable thrown) {
        return new Outcome(null, Objects.requireNonNull(thrown));
    }

    @SuppressWarnings("unchecked")
    <T> T value() {
        return (T) result;
    }

    /** As a later stage gets it. */
    Outcome relayed() {
        boolean isAsIs = thrown == null || thrown instanceof CompletionException;
        return isAsIs ? this : failure(new CompletionException(thrown));
    }

    <T> T reportToJoin() {
        if (thrown instanceof CancellationException cancellation) {
            throw cancellation;
        }
        if (thrown != null) {
            throw (CompletionException) relayed().thrown;
        }
        return value();
    }

    <T> T reportToGet() throws ExecutionException {
        if (thrown instanceof CancellationException cancellation) {
            throw cancellation;
        }
        if (thrown != null) {
            boolean isWrapped = thrown instanceof CompletionException && thrown.getCause() != null;
            throw new ExecutionException(isWrapped ? thrown.getCause() : thrown);
        }
        return value();
    }
}
