import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** CompletableFuture: values, failures and the order in which stages run. */
public class ConcurrentStages {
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

    public static void main(String[] args) {
        CompletableFuture<Integer> two = CompletableFuture.completedFuture(2);
        CompletableFuture<Integer> later = new CompletableFuture<>();
        CompletableFuture<Integer> sum = two.thenCombine(later, Integer::sum);
        CompletableFuture<Integer> composed = two.thenCompose(n -> later);
        show(sum::isDone, () -> sum.getNow(-1), () -> later.get(1, TimeUnit.MILLISECONDS));
        show(later.applyToEither(two, n -> -n)::join, CompletableFuture.anyOf(later, two)::join);
        show(() -> later.complete(3), () -> later.complete(4), sum::join, composed::get);
        show(CompletableFuture.allOf()::isDone, CompletableFuture.anyOf()::isDone);
        show(two.thenApplyAsync(n -> n * 5, Runnable::run)::join);
        show(CompletableFuture.supplyAsync(() -> "elsewhere")::join);
        failures(two);
        order();
    }

    static void failures(CompletableFuture<Integer> two) {
        CompletableFuture<Integer> failed = CompletableFuture.failedFuture(new Error("bad"));
        CompletableFuture<Integer> next = failed.thenApply(n -> n + 1);
        show(failed::get, failed::join, next::isCompletedExceptionally);
        show(failed.handle((n, thrown) -> thrown)::join, next.handle((n, thrown) -> thrown)::join);
        show(next.exceptionally(thrown -> 7)::join, next.exceptionallyCompose(thrown -> two)::join);
        show(two.whenComplete((n, thrown) -> thrown.getCause())::join);
        show(CompletableFuture.allOf(two, failed)::join);
        CompletableFuture<Integer> cancelled = new CompletableFuture<>();
        CompletableFuture<Integer> copy = cancelled.copy();
        show(() -> cancelled.cancel(true), cancelled::join, copy::isCancelled, copy::join);
    }

    static void order() {
        CompletableFuture<Void> root = new CompletableFuture<>();
        for (int i = 0; i < 2; i++) {
            String name = "stage " + i;
            CompletableFuture<Void> child = root.thenRun(() -> System.out.println(name));
            for (int j = 0; j < 3; j++) {
                String inner = name + "." + j;
                child.thenRun(() -> System.out.println(inner));
            }
        }
        root.complete(null);
    }
}
