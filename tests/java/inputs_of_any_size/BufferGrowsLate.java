import java.util.Random;

/** Violated: the buffer stops growing at 32 cells, and the 33rd element is written past its end. */
public class BufferGrowsLate {
    public static void main(String[] args) {
        Random random = new Random();
        int[] buffer = new int[4];
        int size = 0;
        while (random.nextBoolean()) {
            if (size == buffer.length) {
                int[] larger = new int[Math.min(2 * size, 32)];
                for (int i = 0; i < size; i++) {
                    larger[i] = buffer[i];
                }
                buffer = larger;
            }
            buffer[size++] = random.nextInt();
        }
    }
}
