/** Casts between the primitive types, and those that compound assignment implies. */
public class Conversions {
    public static void main(String[] args) {
        long[] wholes = {
            0, -1, 127, 128, 255, -129, 32_768, 65_535, 65_536, 16_777_217, Integer.MIN_VALUE,
            1L << 31, (1L << 53) + 1, (1L << 62) + (1L << 38) + 1, Long.MAX_VALUE, Long.MIN_VALUE,
        };
        for (long l : wholes) {
            int i = (int) l;
            show(i, (byte) i, (short) i, (int) (char) i, (long) i, (long) (float) i,
                    (long) (double) i, (long) (float) l, (long) (double) l);
        }
        double[] reals = {
            -0.0, 0.9, -0.9, 2.5, -300.7, 70_000.5, 3e9, -3e9, 1e19, -1e19, 1e-50, 1e50,
            Double.NaN, Double.POSITIVE_INFINITY,
        };
        for (double d : reals) {
            float f = (float) d;
            show((int) d, (long) d, (byte) d, (short) d, (int) (char) d, (int) f, (long) f,
                    Float.floatToIntBits(f), Double.doubleToLongBits(f));
        }
        byte b = 120;
        b += 10;
        short s = -1;
        s >>>= 4;
        char c = 'a';
        c *= 1.5;
        int i = 7;
        i /= 0.4;
        char wrapped = 0;
        wrapped--;
        show(b, s, (int) c, i, (int) wrapped, b++ + b, 'a' + 1, (char) ('a' + 1), b >>> 28);
        boolean yes = args.length == 0;
        show(yes & !yes, yes | !yes, yes ^ yes, yes ? 1 : 2.0, yes ? 'a' : i, yes ? 'a' : 0);
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }
}
