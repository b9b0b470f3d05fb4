import java.util.Random;

/** Violated: the call that meets the depth limit forgets to count back down, from n = 40. */
public class DepthNotRestored {
    static int depth;

    static void descend(int n) {
        depth++;
        if (depth > 40) {
            return;
        }
        if (n > 0) {
            descend(n - 1);
        }
        depth--;
    }

    public static void main(String[] args) {
        Random random = new Random();
        int n = random.nextInt();
        depth = 0;
        descend(n);
        assert depth == 0;
    }
}
