import java.util.Random;

/** Violated: removal by shifting skips the next element, so one of 4711, 4711 stays. */
public class RemoveSkipsNeighbour {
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
        int size = n;
        for (int i = 0; i < size; i++) {
            if (values[i] == 4711) {
                for (int j = i + 1; j < size; j++) {
                    values[j - 1] = values[j];
                }
                size--;
            }
        }
        for (int i = 0; i < size; i++) {
            assert values[i] != 4711;
        }
    }
}
