import java.util.Random;

/** Violated: the midpoint of a recursive bisection overflows, as for the target 1500000000. */
public class BisectionOverflows {
    static int find(int low, int high, int target) {
        if (low == high) {
            return low;
        }
        int middle = (low + high) / 2;
        assert low <= middle && middle < high;
        if (target <= middle) {
            return find(low, middle, target);
        }
        return find(middle + 1, high, target);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int target = random.nextInt();
        if (target < 0 || target > 2000000000) {
            return;
        }
        assert find(0, 2000000000, target) == target;
    }
}
