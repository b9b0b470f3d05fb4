import java.util.Random;

/** Violated: prefix sums kept as shorts wrap and decrease, as for seven elements of 5000. */
public class PrefixSumsInShort {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 1) {
            return;
        }
        short[] sums = new short[n];
        int total = 0;
        for (int i = 0; i < n; i++) {
            total += random.nextInt(5001);
            sums[i] = (short) total;
        }
        for (int i = 1; i < n; i++) {
            assert sums[i - 1] <= sums[i];
        }
    }
}
