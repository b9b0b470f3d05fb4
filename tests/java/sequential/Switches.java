/** Every kind of switch, and labelled loops. */
public class Switches {
    enum Colour { RED, GREEN, BLUE }

    @SuppressWarnings("fallthrough")
    static String dense(int value) {
        String path = "";
        switch (value) {
            case -1:
                path += "a";
                // fall through
            case 0:
                path += "b";
                break;
            case 2:
            case 3:
                return "c";
            default:
                path += "d";
        }
        return path;
    }

    static int sparse(int value) {
        return switch (value) {
            case Integer.MIN_VALUE -> 1;
            case -1000, 1000 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> {
                try {
                    yield 100 / value;
                } catch (ArithmeticException thrown) {
                    yield -1;
                }
            }
        };
    }

    static int text(String value) {
        // The first three have the same hash code as "BBBB".
        return switch (value) {
            case "AaAa" -> 1;
            case "AaBB" -> 2;
            case "BBAa" -> 3;
            case "" -> 4;
            default -> 0;
        };
    }

    static char colour(Colour value) {
        return switch (value) {
            case BLUE -> 'b';
            case RED, GREEN -> 'x';
        };
    }

    static int boxed(Character value) {
        return switch (value) {
            case 'a' -> 1;
            case 'z' -> 26;
            default -> 0;
        };
    }

    public static void main(String[] args) {
        for (int i : new int[] {Integer.MIN_VALUE, -1000, -2, -1, 0, 1, 3, 4, Integer.MAX_VALUE}) {
            show(dense(i), 10L + sparse(i));
        }
        show(text("AaAa"), text("AaBB"), text("BBAa"), text("BBBB"), text(""), text("other"));
        show(colour(Colour.RED), colour(Colour.BLUE), boxed('z'), boxed('q'));
        attempt(() -> text(null));
        attempt(() -> colour(null));
        attempt(() -> boxed(null));
        rows:
        for (int row = 0; ; row++) {
            int column = 0;
            do {
                try {
                    if (column > row) {
                        continue rows;
                    }
                    if (row * column == 6) {
                        break rows;
                    }
                } finally {
                    System.out.print(row + ":" + column + " ");
                }
            } while (++column < 3);
        }
        block:
        {
            if (args.length == 0) {
                break block;
            }
            show("skipped");
        }
        show("done");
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
