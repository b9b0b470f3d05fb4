import java.util.Random;

/** Holds: each round hands out three units, however they are split and even if the sums wrap. */
public class SplitSteps {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        int left = 0;
        int right = 0;
        for (int i = 0; i < n; i++) {
            if (random.nextBoolean()) {
                left += 1;
                right += 2;
            } else {
                left += 2;
                right += 1;
            }
        }
        assert left + right == 3 * n;
    }
}
