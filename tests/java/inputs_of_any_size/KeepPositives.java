import java.util.Random;

/** Holds: the filled part of a filtered copy contains only positive numbers. */
public class KeepPositives {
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
        int[] kept = new int[n];
        int count = 0;
        for (int value : values) {
            if (value > 0) {
                kept[count++] = value;
            }
        }
        for (int i = 0; i < count; i++) {
            assert kept[i] > 0;
        }
    }
}
