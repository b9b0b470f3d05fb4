import java.util.Random;

/** Holds: repeated subtraction yields a quotient and a remainder that make up the dividend. */
public class DivideBySubtraction {
    public static void main(String[] args) {
        Random random = new Random();
        int dividend = random.nextInt();
        int divisor = random.nextInt();
        if (dividend < 0 || divisor <= 0) {
            return;
        }
        int quotient = 0;
        int rest = dividend;
        while (rest >= divisor) {
            rest -= divisor;
            quotient++;
        }
        assert rest >= 0 && rest < divisor;
        assert quotient * divisor + rest == dividend;
    }
}
