import java.util.Random;

/** Violated: comparing by subtraction overflows and swaps -2000000000 with 2000000000. */
public class SortComparesBySubtraction {
    static void sort(int[] values) {
        for (int end = values.length - 1; end > 0; end--) {
            for (int i = 0; i < end; i++) {
                if (values[i] - values[i + 1] > 0) {
                    int moved = values[i];
                    values[i] = values[i + 1];
                    values[i + 1] = moved;
                }
            }
        }
    }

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
        sort(values);
        for (int i = 1; i < n; i++) {
            assert values[i - 1] <= values[i];
        }
    }
}
