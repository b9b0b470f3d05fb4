/** Expressions that make javac duplicate and swap operands. */
public class StackShuffles {
    static long total;
    long wide;
    int narrow;
    double real;
    String text = "t";

    static long discarded() {
        return ++total;
    }

    public static void main(String[] args) {
        int[] ints = {1, 2, 3, 4};
        long[] longs = {10, 20, 30, 40};
        double[] doubles = {0.5, 1.5};
        int i = 0;
        ints[i++] += 5;
        longs[i++] += ints[i++]++;
        show(i, ints[0], ints[2], longs[1], longs[2]++, --longs[3], doubles[0]++, doubles[0]);
        long x;
        long y;
        long z = 1L << 40;
        x = y = z;
        StackShuffles o = new StackShuffles();
        x += o.wide = longs[0] = total = y + 1;
        show(x, y, o.wide++, ++o.wide, longs[0], total--, total);
        o.narrow = ints[1] = i = 7;
        show(o.narrow++ + o.narrow--, o.real = doubles[1] *= 3, o.real--, o.text += i, o.text);
        i = i++ + i++;
        i = i++;
        x = x++ - --x;
        show(i, x);
        i = 0;
        ints[i] = i = 2;
        ints[ints[0]] = ints[0] = 1;
        show(ints[0], ints[1], ints[2], i + (i = 5) * i, (y = 3) + y++ + y);
        discarded();
        String[] words = {"a", null};
        words[i - 4] += words[0] += 1L;
        Integer[] boxes = {127};
        Long boxed = 5L;
        show(words[0], words[1], boxes[0]++, ++boxes[0], boxed++, boxed <<= 2, total);
        show(i + (i > 0 ? i++ : i--) + i, z + (z > 0 && (z = 2) > 1 ? z : -z));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }
}
