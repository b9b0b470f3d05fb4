import java.util.Random;

/** Holds: two methods that call each other agree with the remainder by two. */
public class MutualParity {
    static boolean isEven(int n) {
        return n == 0 || isOdd(n - 1);
    }

    static boolean isOdd(int n) {
        return n != 0 && isEven(n - 1);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        assert isEven(n) == (n % 2 == 0);
    }
}
