import java.util.Random;

/** Holds: insertion sort puts any five numbers in order. */
public class InsertionSortOfFive {
    static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            int moved = values[i];
            int j = i;
            while (j > 0 && values[j - 1] > moved) {
                values[j] = values[j - 1];
                j--;
            }
            values[j] = moved;
        }
    }

    public static void main(String[] args) {
        Random random = new Random();
        int n = 5;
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
