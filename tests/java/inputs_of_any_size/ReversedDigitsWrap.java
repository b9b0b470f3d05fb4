import java.util.Random;

/** Violated: reversing the digits of 1000000003 overflows and gives a negative number. */
public class ReversedDigitsWrap {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        int reversed = 0;
        while (n > 0) {
            reversed = reversed * 10 + n % 10;
            n /= 10;
        }
        assert reversed >= 0;
    }
}
