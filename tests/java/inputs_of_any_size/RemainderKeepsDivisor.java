import java.util.Random;

/** Violated: repeated subtraction stops a step early on a multiple, as for a = 5000, b = 1000. */
public class RemainderKeepsDivisor {
    static int remainder(int a, int b) {
        if (a <= b) {
            return a;
        }
        return remainder(a - b, b);
    }

    public static void main(String[] args) {
        Random random = new Random();
        int a = random.nextInt();
        int b = random.nextInt();
        if (b < 1000 || a / 5 < b) {
            return;
        }
        int rest = remainder(a, b);
        assert rest >= 0 && rest < b;
    }
}
