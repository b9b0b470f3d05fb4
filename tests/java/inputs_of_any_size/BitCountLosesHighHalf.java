import java.util.Random;

/** Violated: the loop tests only the low half of a long, so 4294967296 seems to have no bits. */
public class BitCountLosesHighHalf {
    public static void main(String[] args) {
        Random random = new Random();
        long value = random.nextLong();
        if (value <= 0) {
            return;
        }
        int count = 0;
        long rest = value;
        while ((int) rest != 0) {
            count += (int) (rest & 1);
            rest >>>= 1;
        }
        assert count >= 1;
    }
}
