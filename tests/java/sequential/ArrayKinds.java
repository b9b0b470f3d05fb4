/** Arrays of every type and of several dimensions. */
public class ArrayKinds {
    public static void main(String[] args) {
        boolean[] booleans = new boolean[2];
        byte[] bytes = {-128, 127};
        char[] chars = {'x', 65_535};
        short[] shorts = {-32_768, 0};
        long[] longs = new long[2];
        float[] floats = new float[1];
        double[] doubles = new double[1];
        String[] strings = new String[1];
        booleans[1] = true;
        bytes[1]++;
        chars[1]++;
        shorts[0]--;
        longs[1] = -1;
        show(booleans[0], booleans[1], bytes[0], bytes[1], chars[0], (int) chars[1], shorts[0],
                longs[0], longs[1], floats[0], doubles[0], strings[0]);
        int[][][] cube = new int[2][3][4];
        cube[1][2][3] = 5;
        show(cube.length, cube[0].length, cube[0][0].length, cube[1][2][3], cube[0][2][3]);
        long[][][] partial = new long[2][1][];
        show(partial[1][0] == null, partial[0] == partial[1], new int[0][5].length);
        int[][] jagged = {{1}, {2, 3}, {}, null};
        int[][] shallow = jagged.clone();
        shallow[0][0] = 9;
        shallow[1] = jagged[1].clone();
        shallow[1][0] = 8;
        show(jagged[0][0], jagged[1][0], shallow.length, bytes.clone()[0], chars.clone()[0],
                booleans.clone()[1], shorts.clone()[0], longs.clone()[1], floats.clone()[0],
                doubles.clone()[0], strings.clone().getClass().getName());
        int negative = args.length - 1;
        explain(() -> show(bytes[2]));
        explain(() -> longs[negative] = 1);
        explain(() -> show(new int[negative].length));
        explain(() -> show(new int[0][negative].length));
        attempt(() -> show(jagged[3].length));
        attempt(() -> jagged[3][negative] = 1);
        show(cube.getClass().getName(), strings.getClass().getSimpleName(), cube.equals(cube),
                bytes.equals(bytes.clone()));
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
