import java.util.Random;

/** Violated: a score of exactly 1000 falls one past the last bucket of the histogram. */
public class HistogramMissesTop {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        int[] values = new int[n];
        for (int i = 0; i < n; i++) {
            values[i] = random.nextInt();
        }
        int[] buckets = new int[10];
        for (int score : values) {
            if (score >= 0 && score <= 1000) {
                buckets[score / 100]++;
            }
        }
        assert buckets[0] <= n;
    }
}
