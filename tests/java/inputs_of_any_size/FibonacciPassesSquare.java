import java.util.Random;

/** Violated: the Fibonacci number is greater than the square of its index at n = 13. */
public class FibonacciPassesSquare {
    static long fibonacci(int n) {
        if (n < 2) {
            return n;
        }
        return fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        assert fibonacci(n) <= (long) n * n;
    }
}
