import java.util.Random;

/** Violated: the Collatz sequence takes more than twenty steps to reach one, as from n = 25. */
public class CollatzTakesLong {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 1 || n > 1000000000) {
            return;
        }
        long value = n;
        int steps = 0;
        while (value != 1) {
            value = value % 2 == 0 ? value / 2 : 3 * value + 1;
            steps++;
            assert steps <= 20;
        }
    }
}
