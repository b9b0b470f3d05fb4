/** String concatenation with every kind of operand, and the identity of strings. */
public class Concatenation {
    static final String CONSTANT = "con" + "stant" + 1;

    public static void main(String[] args) {
        byte b = -1;
        short s = 300;
        char c = 'c';
        long l = Long.MIN_VALUE;
        float f = 0.1f;
        double d = 0.1f;
        boolean z = args.length > 0;
        Object none = null;
        String missing = null;
        Object silent = new Object() {
            @Override
            public String toString() {
                return null;
            }
        };
        System.out.println("" + b + s + c + l + f + d + z + none + missing + silent);
        System.out.println(b + s + c + "=" + b + s + c + (b + s) + (char) (c + 1));
        System.out.println(("\1" + c + "\2" + s + "\0").length());
        System.out.println(("\u00e9\u20ac\ud83d\ude00" + c).length());
        missing += null;
        missing += 1.5;
        none += "!";
        String block = """
                two "lines"\tof \
                text
                """;
        show(missing, none, block);
        String built = "constant" + (args.length + 1);
        Object literal = "constant1";
        show(literal == CONSTANT, literal == built, literal == built.intern(),
                literal.equals(built), literal == new String(CONSTANT));
        Object fresh = built + built;
        show(((String) fresh).intern() == fresh, (built + built).intern() == fresh);
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }
}
