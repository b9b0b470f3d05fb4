/** Floats and doubles as text, and back. */
public class FloatTexts {
    public static void main(String[] args) {
        double[] doubles = {
            0, -0.0, 1, 100, 0.1, 0.1 + 0.2, 1.0 / 3, 1e-3, 9.99e-4, 9_999_999, 1e7, 123_456.789,
            2e23, 1e23, Math.PI, Long.MAX_VALUE, Double.NaN, Double.NEGATIVE_INFINITY,
        };
        for (double d : doubles) {
            String text = Double.toString(d);
            show(text, (float) d, Double.valueOf(text).equals(d));
        }
        show(Double.MAX_VALUE, Double.MIN_VALUE, Float.MAX_VALUE, Float.MIN_VALUE,
                (float) Integer.MAX_VALUE);
        String[] texts = {
            " 1.5 ", "-.5e1", "3.", "2f", "1e999", "1e-999", "16777217", "", "1e", "x",
        };
        for (String text : texts) {
            explain(() -> show(Double.parseDouble(text), Float.parseFloat(text)));
        }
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
