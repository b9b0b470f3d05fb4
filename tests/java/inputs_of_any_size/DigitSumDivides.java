import java.util.Random;

/** Violated: a number whose digits add up to 38, such as 29999, causes a division by zero. */
public class DigitSumDivides {
    static int digitSum(int n) {
        if (n < 10) {
            return n;
        }
        return n % 10 + digitSum(n / 10);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        int weight = 1000 / (38 - digitSum(n));
        assert weight <= 1000;
    }
}
