import java.util.List;
import java.util.Locale;

/** Format strings, and the methods of System.out. */
public class Formats {
    public static void main(String[] args) {
        System.out.printf("%d|%5d|%-5d|%05d|%+d|% d|%,d|%(d%n", 1, 2, 3, -4, 5, 6, -1234567L, -8);
        System.out.printf("%x|%X|%#x|%08x|%o|%x%n", 255, -1, 16L, 48879, 8, (byte) -1);
        System.out.printf("%s|%8s|%-8s|%.2s|%S|%s%n", "a", "right", "left", "cut", "up", null);
        System.out.printf("%c|%c|%b|%b|%B|%%%n", 'x', 65, null, "any", false);
        System.out.printf("%2$s %1$s %<s %s%n", "first", "second");
        for (double d : new double[] {0, -0.004, 0.125, 2.5, 999.9996, 1234567.891, Double.NaN}) {
            System.out.format("%f|%.0f|%.2f|%,12.3f|%e|%+.1E%n", d, d, d, d, d, d);
        }
        show(String.format(Locale.US, "%08.2f", -1.5f), "%s=%d".formatted(List.of(1), 2));
        explain(() -> String.format("%d", "text"));
        explain(() -> String.format("%s %s", 1));
        explain(() -> String.format("%q", 1));
        System.out.print('c');
        System.out.print(1L);
        System.out.print(1.5f);
        System.out.print(new char[] {'a', 'b'});
        System.out.println(true);
        System.out.println((Object) null);
        System.out.println(2.0);
        System.out.append("appended").append(System.lineSeparator()).flush();
        System.err.println("not on standard output");
        new Exception("nor this").printStackTrace();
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
