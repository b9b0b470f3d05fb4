import java.util.Random;

/** Violated: the follower takes double steps after fifty rounds and is ahead from n = 51. */
public class SecondPhaseDrifts {
    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        int leader = 0;
        int follower = 0;
        while (leader < n) {
            if (leader < 50) {
                follower++;
            } else {
                follower += 2;
            }
            leader++;
        }
        assert follower == leader;
    }
}
