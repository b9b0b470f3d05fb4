import java.util.Random;

/** Holds: no element is greater than the maximum that a scan finds. */
public class MaximumBoundsAll {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 1) {
            return;
        }
        int[] values = new int[n];
        for (int i = 0; i < n; i++) {
            values[i] = random.nextInt();
        }
        int maximum = values[0];
        for (int i = 1; i < n; i++) {
            if (values[i] > maximum) {
                maximum = values[i];
            }
        }
        for (int value : values) {
            assert value <= maximum;
        }
    }
}
