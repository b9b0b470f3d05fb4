/** Overriding, hiding, bridges, super calls and the order of construction. */
public class Inheritance {
    abstract static class Base {
        static String kind = "static base";
        String label = "base";

        Base() {
            System.out.println("Base sees " + describe());
        }

        abstract String describe();

        Object self() {
            return "object";
        }

        private String secret() {
            return "base secret";
        }

        String reveal() {
            return secret();
        }

        static String named() {
            return "Base";
        }
    }

    static class Middle extends Base {
        String label = "middle";
        int size = 3;

        {
            System.out.println("initialiser sees " + size);
        }

        Middle() {
            this(4);
            System.out.println("Middle()");
        }

        Middle(int size) {
            this.size = size;
        }

        @Override
        String describe() {
            return label + size + super.label;
        }

        @Override
        String self() {
            return "string/" + super.self();
        }

        String secret() {
            return "middle secret";
        }
    }

    static class Gap extends Middle {}

    static class Leaf extends Gap implements Comparable<Leaf> {
        @Override
        String describe() {
            return "leaf/" + super.describe();
        }

        @Override
        public int compareTo(Leaf other) {
            return size - other.size;
        }
    }

    static String pick(Object value) {
        return "Object";
    }

    static String pick(Base value) {
        return "Base";
    }

    static String pick(long value) {
        return "long";
    }

    static String pick(int... values) {
        return "varargs" + values.length;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static int compareRaw(Comparable left, Object right) {
        return left.compareTo(right);
    }

    public static void main(String[] args) {
        Leaf leaf = new Leaf();
        Base base = leaf;
        show(base.label, leaf.label, base.describe(), base.self(), base.reveal(), leaf.secret(),
                Leaf.named(), Leaf.kind);
        show(pick(leaf), pick((Object) leaf), pick(1), pick(), pick(1, 2), pick('c'), pick(1.0));
        show(compareRaw(leaf, leaf));
        attempt(() -> compareRaw(leaf, "text"));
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
