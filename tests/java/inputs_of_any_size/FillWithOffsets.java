import java.util.Random;

/** Holds: every cell of an array of any length keeps the value computed from its index. */
public class FillWithOffsets {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        int base = random.nextInt();
        if (n < 0) {
            return;
        }
        int[] cells = new int[n];
        for (int i = 0; i < n; i++) {
            cells[i] = base + 2 * i;
        }
        for (int i = 0; i < n; i++) {
            assert cells[i] - base == 2 * i;
        }
    }
}
