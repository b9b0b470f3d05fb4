// violates: nothing
// jars: guava.jar

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import java.util.concurrent.Executors;

/** Main chains a step onto a future that an executor's thread may already have completed. */
public class GuavaFutureTransform {
    public static void main(String[] args) throws Exception {
        ListeningExecutorService executor =
                MoreExecutors.listeningDecorator(Executors.newSingleThreadExecutor());
        try {
            ListenableFuture<Integer> price = executor.submit(() -> 21);
            ListenableFuture<Integer> doubled =
                    Futures.transform(price, value -> value * 2, MoreExecutors.directExecutor());
            int result = doubled.get();
            assert result == 42;
        } finally {
            executor.shutdown();
        }
    }
}
