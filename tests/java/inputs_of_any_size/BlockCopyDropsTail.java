import java.util.Random;

/** Violated: the copy in blocks of eight drops the tail, as for nine elements that end in 7. */
public class BlockCopyDropsTail {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 8) {
            return;
        }
        int[] values = new int[n];
        for (int i = 0; i < n; i++) {
            values[i] = random.nextInt();
        }
        int[] copy = new int[n];
        for (int block = 0; block < n / 8; block++) {
            for (int j = 0; j < 8; j++) {
                copy[8 * block + j] = values[8 * block + j];
            }
        }
        for (int i = 0; i < n; i++) {
            assert copy[i] == values[i];
        }
    }
}
