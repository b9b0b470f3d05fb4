import java.util.Random;

/** Holds: a reversed copy has each element at the mirrored index. */
public class CopyBackwards {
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
        int[] mirror = new int[n];
        for (int i = 0; i < n; i++) {
            mirror[n - 1 - i] = values[i];
        }
        int probe = random.nextInt(n);
        assert mirror[probe] == values[n - 1 - probe];
    }
}
