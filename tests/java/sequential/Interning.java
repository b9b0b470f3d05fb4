/** A literal is interned when it is first used, and a constant field with its class. */
public class Interning {
    static final String CONSTANT = "zq-constant";

    static String joined(String end) {
        return new StringBuilder("zq-").append(end).toString();
    }

    public static void main(String[] args) {
        String early = joined("early");
        System.out.println(early.intern() == early);
        String usedLater = "zq-early";
        System.out.println(usedLater == early);

        String literal = "zq-late";
        String late = joined("late");
        System.out.println(late.intern() == late);
        System.out.println(late.intern() == literal);

        String constant = joined("constant");
        System.out.println(constant.intern() == constant);
        System.out.println(constant.intern() == CONSTANT);

        String never = joined("never");
        System.out.println(never.intern() == never);
        System.out.println(joined("never").intern() == never);
    }
}
