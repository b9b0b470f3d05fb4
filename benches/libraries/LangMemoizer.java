// violates: nothing
// jars: commons-lang3.jar

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.concurrent.Memoizer;

/** Two threads ask a memoizer for the same square, which is computed only once. */
public class LangMemoizer {
    static void checkSquare(Memoizer<Integer, Integer> squares) {
        try {
            int square = squares.compute(7);
            assert square == 49;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static void main(String[] args) throws Exception {
        AtomicInteger calls = new AtomicInteger();
        Memoizer<Integer, Integer> squares = new Memoizer<>(n -> {
            calls.incrementAndGet();
            return n * n;
        });
        Thread other = new Thread(() -> checkSquare(squares));
        other.start();
        checkSquare(squares);
        other.join();
        assert calls.get() == 1;
    }
}
