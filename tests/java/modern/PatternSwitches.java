import java.util.List;

/** Switches over patterns, with guards, constants and nested records. */
public class PatternSwitches {
    sealed interface Shape permits Dot, Pair, Suit {}

    record Dot(int x) implements Shape {}

    record Pair(Shape left, Object right) implements Shape {}

    enum Suit implements Shape {
        CLUBS,
        HEARTS { },
        SPADES
    }

    enum Other { CLUBS }

    record Faulty(int value) {
        @Override
        public int value() {
            throw new IllegalStateException("no value");
        }
    }

    static String ofShape(Shape shape) {
        return switch (shape) {
            case Dot(int x) when x < 0 -> "negative";
            case Dot(var x) -> "dot " + x;
            case Pair(Dot(int x), String text) -> text + x;
            case Pair(Pair _, _), Pair(Suit _, _) -> "nested";
            case Pair pair -> pair.toString();
            case Suit.CLUBS -> "clubs";
            case Suit.HEARTS -> "hearts";
            case Suit.SPADES -> "spades";
        };
    }

    static String ofObject(Object object) {
        return switch (object) {
            case null -> "nothing";
            case Suit.CLUBS -> "suit";
            case Other.CLUBS -> "other";
            case int[] numbers -> "numbers " + numbers.length;
            case CharSequence text when text.isEmpty() -> "empty";
            case List<?> list -> "list " + list.size();
            default -> "something";
        };
    }

    static String ofSuit(Suit suit) {
        return switch (suit) {
            case CLUBS -> "first";
            case Suit any when any.ordinal() == 1 -> "second";
            case Suit any -> any.name();
        };
    }

    static String ofConstants(Integer number, Character letter, String text) {
        return switch (number) {
            case 1, 2 -> "few";
            case Integer many when many > 9 -> "many";
            case Integer _ -> "some";
        } + switch (letter) {
            case 'a' -> " a";
            case Character other -> " not a but " + other;
        } + switch (text) {
            case "yes" -> " agreed";
            case String other -> " " + other;
        };
    }

    public static void main(String[] args) {
        Shape[] shapes = {new Dot(-1), new Dot(2), new Pair(new Dot(3), "x"), Suit.HEARTS,
            new Pair(Suit.CLUBS, null), new Pair(new Dot(4), null), Suit.SPADES, Suit.CLUBS};
        for (Shape shape : shapes) {
            System.out.println(ofShape(shape));
        }
        Object[] objects = {null, Suit.CLUBS, Other.CLUBS, Suit.HEARTS, new int[2], "", List.of(1)};
        for (Object object : objects) {
            System.out.println(ofObject(object));
        }
        for (Suit suit : Suit.values()) {
            System.out.println(ofSuit(suit));
        }
        System.out.println(ofConstants(2, 'a', "yes") + ofConstants(10, 'b', "no"));
        try {
            ofShape(null);
        } catch (NullPointerException expected) {
            System.out.println("null");
        }
        try {
            System.out.println((Object) new Faulty(1) instanceof Faulty(int value) ? value : 0);
        } catch (MatchException expected) {
            System.out.println(expected.getCause());
        }
        throw new Error("end");
    }
}
