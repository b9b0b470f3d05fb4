/** Every operator on longs, at the edges of their range. */
public class LongArithmetic {
    static final long[] EDGES = {0, 1, -1, -7, 63, 64, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};

    public static void main(String[] args) {
        for (long x : EDGES) {
            System.out.println(-x + " " + ~x + " " + (1 << x));
            for (long y : EDGES) {
                System.out.println((x + y) + " " + (x - y) + " " + x * y + " " + (x & y) + " "
                        + (x | y) + " " + (x ^ y) + " " + (x << y) + " " + (x >> y) + " "
                        + (x >>> y) + " " + (x < y) + (x >= y) + (x == y));
                try {
                    System.out.println(x / y + " " + x % y);
                } catch (ArithmeticException thrown) {
                    System.out.println(thrown.getMessage());
                }
            }
        }
    }
}
