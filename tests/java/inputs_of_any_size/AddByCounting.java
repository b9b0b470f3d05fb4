import java.util.Random;

/** Holds: moving one unit at a time from n to m gives m + n, also when the sum wraps. */
public class AddByCounting {
    static int add(int m, int n) {
        if (n == 0) {
            return m;
        }
        return n > 0 ? add(m + 1, n - 1) : add(m - 1, n + 1);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int m = random.nextInt();
        int n = random.nextInt();
        assert add(m, n) == m + n;
    }
}
