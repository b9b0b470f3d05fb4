/** The methods of Math whose results are exact. */
public class Maths {
    public static void main(String[] args) {
        double[] samples = {-2.5, -0.5, -0.0, 0.49999999999999994, 1.5, 1e18, Double.NaN};
        for (double d : samples) {
            show(Math.floor(d), Math.ceil(d), Math.rint(d), Math.round(d), Math.round((float) d),
                    Math.abs(d), Math.signum(d), Math.max(d, 0.0), Math.min((float) d, 0f),
                    Math.copySign(2, d), Math.getExponent(d));
        }
        for (int x : new int[] {7, -7, Integer.MIN_VALUE}) {
            show(Math.floorDiv(x, 2), Math.floorMod(x, 3), Math.floorMod(x, -3L), Math.abs(x),
                    Math.max(x, 0), Math.min(x, 0L), Math.multiplyHigh(x, Long.MAX_VALUE));
            explain(() -> show(Math.addExact(x, -1), Math.negateExact(x)));
            explain(() -> show(Math.toIntExact(Math.multiplyExact(x, 1L << 33))));
        }
        show(Math.sqrt(2), Math.sqrt(-1), Math.cbrt(27), Math.pow(2, 10), Math.pow(2, -2),
                Math.pow(1, Double.NaN), Math.pow(-1, Double.POSITIVE_INFINITY), Math.pow(0, 0),
                Math.hypot(3, 4), Math.exp(0), Math.log(1), Math.log(0), Math.log10(1000),
                Math.sin(0), Math.cos(0), Math.atan2(0, 1), Math.IEEEremainder(5, 3));
        show(Math.round(1000 * Math.sin(1)), Math.round(1000 * Math.log(10)), Math.ulp(1.0),
                Math.nextUp(1f), Math.scalb(3.0, 4), Math.toDegrees(Math.PI), StrictMath.sqrt(9));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void explain(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }
}
