import java.util.Random;

/** Violated: six replies of 503 in a row raise an exception that the loop does not catch. */
public class RetriesEscape {
    static void check(int status, int failures) {
        if (status != 503) {
            return;
        }
        if (failures >= 5) {
            throw new UnsupportedOperationException();
        }
        throw new IllegalStateException();
    }

    public static void main(String[] args) {
        Random random = new Random();
        int failures = 0;
        while (random.nextBoolean()) {
            try {
                check(random.nextInt(), failures);
                failures = 0;
            } catch (IllegalStateException e) {
                failures++;
            }
        }
    }
}
