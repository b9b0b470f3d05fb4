import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;

/** Arrays, System.arraycopy and Objects. */
public class ArrayMethods {
    public static void main(String[] args) {
        int[] ints = new int[60];
        Arrays.setAll(ints, i -> i * 37 % 61 - 30);
        Arrays.sort(ints);
        show(Arrays.toString(ints), Arrays.binarySearch(ints, 5), Arrays.binarySearch(ints, 99),
                Arrays.hashCode(ints), Arrays.equals(ints, ints.clone()),
                Arrays.stream(ints).sum());
        double[] doubles = {2, Double.NaN, 0.0, -0.0, -1};
        char[] chars = "sorted".toCharArray();
        long[] longs = {3, 1, 2};
        Arrays.sort(doubles);
        Arrays.sort(chars);
        Arrays.sort(longs);
        show(Arrays.toString(doubles), new String(chars), Arrays.toString(Arrays.copyOf(longs, 4)),
                Arrays.equals(doubles, doubles.clone()), Arrays.compare(longs, new long[] {1, 3}),
                Arrays.mismatch(chars, "dex".toCharArray()), Arrays.hashCode(chars),
                Arrays.hashCode(new byte[] {-1, 2}), Arrays.hashCode(new short[] {3, 4}));
        show(Arrays.equals(longs, new long[] {1, 2, 4}),
                Arrays.mismatch(new double[] {1, 0.0}, new double[] {1, -0.0}));
        String[] words = {"pear", "fig", "apple", "kiwi"};
        Arrays.sort(words);
        show(Arrays.toString(words), Arrays.hashCode(words));
        Arrays.sort(words, Comparator.comparing(String::length).reversed());
        String[] longer = Arrays.copyOf(words, 5);
        show(Arrays.asList(longer), Arrays.toString(Arrays.copyOfRange(words, 3, 6)),
                Arrays.copyOf(words, 1, Object[].class).getClass().getName());
        int[][] grid = new int[2][2];
        Arrays.fill(grid[1], 7);
        show(Arrays.deepToString(grid), Arrays.deepHashCode(grid),
                Arrays.deepEquals(grid, new int[][] {{0, 0}, {7, 7}}));
        int[] cells = {1, 2, 3, 4, 5};
        System.arraycopy(cells, 0, cells, 1, 4);
        show(Arrays.toString(cells));
        System.arraycopy(cells, 2, cells, 0, 3);
        show(Arrays.toString(cells));
        attempt(() -> System.arraycopy(cells, 3, cells, 0, 3));
        attempt(() -> System.arraycopy(cells, 5, cells, 5, 0));
        attempt(() -> System.arraycopy(cells, 0, longs, 0, 0));
        attempt(() -> System.arraycopy("text", 0, "text", 0, 0));
        attempt(() -> System.arraycopy(null, 0, cells, 0, 0));
        attempt(() -> System.arraycopy(new Object[] {"kept", 1}, 0, words, 0, 2));
        attempt(() -> Arrays.copyOfRange(words, 2, 1));
        show(words[0], Objects.hash(1, "a", null), Objects.equals(null, null),
                Objects.toString(null, "default"), Objects.requireNonNullElse(null, 2));
        explain(() -> Objects.checkIndex(3, 3));
        explain(() -> Objects.checkFromToIndex(2, 1, 3));
        explain(() -> Objects.checkFromIndexSize(2, 2, 3));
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

    static void explain(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }
}
