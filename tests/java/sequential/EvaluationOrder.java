/** Operands are evaluated from left to right, and checked only afterwards. */
public class EvaluationOrder {
    static int shared;
    int field;

    static <T> T note(String name, T value) {
        System.out.print(name + " ");
        return value;
    }

    static int bump() {
        return ++shared;
    }

    int sum(int a, long b, int c) {
        return (int) (a + b + c);
    }

    public static void main(String[] args) {
        EvaluationOrder real = new EvaluationOrder();
        EvaluationOrder none = null;
        int[] missing = null;
        show(note("receiver", real).sum(note("a", 1), note("b", 2L), note("c", 3)));
        attempt(() -> note("receiver", none).sum(note("a", 1), note("b", 2L), note("c", 3)));
        attempt(() -> note("object", none).field = note("value", 1));
        attempt(() -> note("object", none).field += note("value", 1));
        attempt(() -> note("array", missing)[note("index", 0)] = note("value", 1));
        attempt(() -> note("array", new int[1])[note("index", 1)] = note("value", 1));
        attempt(() -> note("array", new int[1])[note("index", 1)] += note("value", 1));
        attempt(() -> show(new int[note("rows", -1)][note("columns", 1)].length));
        attempt(() -> show(note("left", 1) / note("right", 0) + note("never", 1)));
        show(note("a", false) && note("b", true), note("c", true) || note("d", true),
                note("e", false) & note("f", true));
        show(shared + bump() + shared, shared * 10 + bump(), real.sum(shared, bump(), shared));
        shared += bump();
        show(shared, shared + "," + bump() + "," + shared);
        int[] cells = {1};
        show(cells[0] + (cells[0] = 5) + cells[0], real.field + (real.field = 2) + real.field);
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
