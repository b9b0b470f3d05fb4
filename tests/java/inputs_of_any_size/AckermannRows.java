import java.util.Random;

/** Holds: the first three rows of Ackermann's function are n + 1, n + 2 and 2n + 3. */
public class AckermannRows {
    static int ackermann(int m, int n) {
        if (m == 0) {
            return n + 1;
        }
        if (n == 0) {
            return ackermann(m - 1, 1);
        }
        return ackermann(m - 1, ackermann(m, n - 1));
    }

    public static void main(String[] args) {
        Random random = new Random();
        int m = random.nextInt(3);
        int n = random.nextInt();
        if (n < 0 || n > 1000000000) {
            return;
        }
        int result = ackermann(m, n);
        assert m == 2 ? result == 2 * n + 3 : result == n + m + 1;
    }
}
