import java.util.Random;

/** Holds: binary search stays inside the array, and an index that it returns has the key. */
public class BinarySearchInBounds {
    static int search(int[] values, int key) {
        int low = 0;
        int high = values.length - 1;
        while (low <= high) {
            int middle = low + (high - low) / 2;
            if (values[middle] == key) {
                return middle;
            }
            if (values[middle] < key) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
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
        int key = random.nextInt();
        int index = search(values, key);
        assert index == -1 || values[index] == key;
    }
}
