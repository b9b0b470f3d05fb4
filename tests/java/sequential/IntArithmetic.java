/** Every operator on ints, at the edges of their range. */
public class IntArithmetic {
    static final int[] EDGES = {0, 1, -1, 7, -7, 31, 32, 33, Integer.MAX_VALUE, Integer.MIN_VALUE};

    public static void main(String[] args) {
        for (int x : EDGES) {
            System.out.println(-x + " " + ~x);
            for (int y : EDGES) {
                System.out.println((x + y) + " " + (x - y) + " " + x * y + " " + (x & y) + " "
                        + (x | y) + " " + (x ^ y) + " " + (x << y) + " " + (x >> y) + " "
                        + (x >>> y) + " " + (x < y) + (x <= y) + (x == y) + (x != y) + (x > y));
                try {
                    System.out.println(x / y + " " + x % y);
                } catch (ArithmeticException thrown) {
                    System.out.println(thrown.getMessage());
                }
            }
        }
        int counter = Integer.MAX_VALUE - 1;
        counter += 1000;
        counter -= 40_000;
        System.out.println(counter++ + " " + ++counter + " " + counter-- + " " + --counter);
    }
}
