/** Operators on floats and doubles, shown by their bits. */
public class FloatArithmetic {
    static final double[] EDGES = {
        0.0, -0.0, 1, -2.5, 0.1, 1e30, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.NEGATIVE_INFINITY, Double.NaN,
    };

    static String bits(double value) {
        return Long.toHexString(Double.doubleToLongBits(value)) + " ";
    }

    static String bits(float value) {
        return Integer.toHexString(Float.floatToIntBits(value)) + " ";
    }

    public static void main(String[] args) {
        for (double x : EDGES) {
            float f = (float) x;
            System.out.println(bits(-x) + bits(-f));
            for (double y : EDGES) {
                float g = (float) y;
                System.out.println(bits(x + y) + bits(x - y) + bits(x * y) + bits(x / y)
                        + bits(x % y) + (x < y) + (x <= y) + (x == y) + (x >= y) + !(x > y)
                        + Double.compare(x, y));
                System.out.println(bits(f + g) + bits(f - g) + bits(f * g) + bits(f / g)
                        + bits(f % g) + (f < g) + (f <= g) + (f != g) + (f >= g) + !(f > g)
                        + Float.compare(f, g));
            }
        }
    }
}
