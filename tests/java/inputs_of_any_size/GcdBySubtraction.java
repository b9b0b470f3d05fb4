import java.util.Random;

/** Holds: the greatest common divisor of positive numbers is positive and exceeds neither. */
public class GcdBySubtraction {
    static int gcd(int a, int b) {
        if (a == b) {
            return a;
        }
        return a > b ? gcd(a - b, b) : gcd(a, b - a);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int a = random.nextInt();
        int b = random.nextInt();
        if (a <= 0 || b <= 0) {
            return;
        }
        int divisor = gcd(a, b);
        assert divisor >= 1 && divisor <= a && divisor <= b;
    }
}
