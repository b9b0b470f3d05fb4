import java.util.Random;

/** Violated: the factorial wraps to a negative int at n = 17. */
public class FactorialOverflows {
    static int factorial(int n) {
        if (n <= 1) {
            return 1;
        }
        return n * factorial(n - 1);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        assert factorial(n) >= 0;
    }
}
