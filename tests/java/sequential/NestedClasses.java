import java.util.function.IntSupplier;

/** Inner, local and anonymous classes, and what they capture. */
public class NestedClasses {
    private int count = 1;

    class Inner {
        private int count = 10;

        class Innermost {
            int sum() {
                return count++ + NestedClasses.this.count++;
            }
        }

        private Inner() {}
    }

    class Derived extends Inner {}

    abstract static class Early {
        final String seen = peek();

        abstract String peek();
    }

    IntSupplier counter(long start, double step) {
        class Local implements IntSupplier {
            private int calls;

            @Override
            public int getAsInt() {
                return (int) (start + step * calls++) + count;
            }
        }

        return new Local();
    }

    public static void main(String[] args) {
        NestedClasses outer = new NestedClasses();
        Inner inner = outer.new Inner();
        Inner.Innermost innermost = inner.new Innermost();
        show(innermost.sum(), innermost.sum(), inner.count, outer.count);
        show(outer.new Derived().new Innermost().sum());
        IntSupplier counter = outer.counter(100, 2.5);
        show(counter.getAsInt(), counter.getAsInt(), counter.getAsInt());
        String captured = "captured" + args.length;
        Early early = new Early() {
            @Override
            String peek() {
                return captured;
            }
        };
        var pair = new Object() {
            int left = 1;
            int right = left + 1;
        };
        show(early.seen, pair.left + pair.right, early.getClass().getName(),
                early.getClass().getSimpleName(), counter.getClass().getSimpleName(),
                innermost.getClass().getName(), innermost.getClass().getSimpleName());
        NestedClasses none = null;
        attempt(() -> none.new Inner());
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass().getName());
        }
    }
}
