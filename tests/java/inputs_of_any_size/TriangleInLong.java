import java.util.Random;

/** Holds: a long sum of the numbers from 1 to n lies between n and n times the greatest int. */
public class TriangleInLong {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        if (n < 0) {
            return;
        }
        long sum = 0;
        int i = 0;
        while (i < n) {
            i++;
            sum += i;
        }
        assert sum >= n && sum <= (long) n * Integer.MAX_VALUE;
    }
}
