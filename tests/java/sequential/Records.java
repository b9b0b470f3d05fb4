/** Records, sealed types and patterns. */
public class Records {
    sealed interface Shape permits Circle, Rectangle, Empty {}

    record Circle(double radius) implements Shape {
        Circle {
            if (radius < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    record Rectangle(int width, int height) implements Shape {
        Rectangle(int side) {
            this(side, side);
        }
    }

    record Empty() implements Shape {}

    record Every(boolean z, byte b, char c, short s, long l, float f, String text) {}

    record Pair<A, B>(A first, B second) {}

    static double area(Shape shape) {
        if (shape instanceof Circle circle && circle.radius() > 0) {
            return 3 * circle.radius() * circle.radius();
        }
        if (!(shape instanceof Rectangle rectangle)) {
            return 0;
        }
        return rectangle.width() * rectangle.height();
    }

    public static void main(String[] args) {
        Shape[] shapes = {
            new Circle(1.5), new Circle(Double.NaN), new Circle(-0.0), new Rectangle(2),
                new Empty(),
        };
        for (Shape shape : shapes) {
            show(shape, shape.hashCode(), area(shape), shape.equals(new Circle(Double.NaN)),
                    shape.equals(new Circle(0)), shape.equals(new Rectangle(2, 2)),
                    shape.equals(new Empty()), shape.equals(null));
        }
        Every every = new Every(true, (byte) -1, 'c', (short) 2, 1L << 35, 0.5f, null);
        show(every, every.hashCode(), every.getClass().isRecord(),
                every.equals(new Every(true, (byte) -1, 'c', (short) 2, 1L << 35, 0.5f, null)));
        Pair<String, Pair<Integer, Shape>> pair = new Pair<>("a", new Pair<>(1000, shapes[3]));
        show(pair, pair.hashCode(), pair.equals(new Pair<>("a", new Pair<>(1000, shapes[3]))),
                new Pair<>(new int[0], 1).equals(new Pair<>(new int[0], 1)));
        explain(() -> new Circle(-1));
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
