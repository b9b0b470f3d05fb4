import java.util.Random;

/** Holds: McCarthy's nested recursion gives 91 up to 100, and x - 10 above. */
public class NinetyOne {
    static int nested(int x) {
        if (x > 100) {
            return x - 10;
        }
        return nested(nested(x + 11));
    }

    public static void main(String[] args) {
        Random random = new Random();
        int x = random.nextInt();
        int result = nested(x);
        assert x <= 100 ? result == 91 : result == x - 10;
    }
}
