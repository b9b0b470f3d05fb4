import java.io.Serializable;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** Lambdas and the four kinds of method reference, with the conversions that they imply. */
public class Lambdas {
    interface Marker {}

    interface Source<T> {
        T get();
    }

    interface TextSource {
        String get();
    }

    interface Bridged extends Source<String>, TextSource {}

    static class Parent {
        String greet() {
            return "parent";
        }
    }

    static class Child extends Parent {
        private int calls;

        @Override
        String greet() {
            Supplier<String> inherited = super::greet;
            Supplier<String> own = () -> inherited.get() + ++calls + this.calls;
            return own.get();
        }
    }

    static long twice(long value) {
        return 2 * value;
    }

    static int count(Object... values) {
        return values.length;
    }

    static Runnable constant() {
        return () -> {};
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void applyRaw(Function function, Object argument) {
        function.apply(argument);
    }

    public static void main(String[] args) {
        long wide = 1L << 40 + args.length;
        double real = wide / 8.0;
        char letter = (char) ('a' + args.length);
        Function<Integer, Function<Integer, String>> curried =
                a -> b -> a + b + " " + wide + " " + (long) real + letter;
        show(curried.apply(1).apply(2));
        Function<Integer, Long> unboxesAndWidens = Lambdas::twice;
        IntToLongFunction widens = Lambdas::twice;
        ToDoubleFunction<Character> fromChar = Lambdas::twice;
        IntFunction<Object> boxes = Objects::requireNonNull;
        BiFunction<String, Integer, Integer> varargs = Lambdas::count;
        Consumer<Long> drops = Lambdas::twice;
        drops.accept(1L);
        show(unboxesAndWidens.apply(4), widens.applyAsLong(5), fromChar.applyAsDouble('a'),
                boxes.apply(6), varargs.apply("a", 1));
        Supplier<String> bound = new Child()::greet;
        Function<Parent, String> unbound = Parent::greet;
        ToLongFunction<String> length = String::length;
        BiFunction<String, Integer, Character> charAt = String::charAt;
        show(bound.get(), bound.get(), unbound.apply(new Child()), unbound.apply(new Parent()),
                length.applyAsLong("four"), charAt.apply("abc", 1));
        Supplier<Parent> maker = Child::new;
        Function<String, StringBuilder> builder = StringBuilder::new;
        IntFunction<int[][]> arrays = int[][]::new;
        UnaryOperator<int[]> copier = int[]::clone;
        show(maker.get().greet(), builder.apply("ab").reverse(), arrays.apply(3).length,
                copier.apply(new int[] {7})[0]);
        Predicate<String> isEmpty = String::isEmpty;
        show(isEmpty.negate().and(s -> s.length() > 1).or("x"::equals).test("x"),
                unboxesAndWidens.andThen(l -> l + 1).compose(String::length).apply("abc"));
        Object marked = (Runnable & Marker & Serializable) () -> show("marked");
        ((Runnable) marked).run();
        Bridged bridged = () -> "bridged";
        show(marked instanceof Marker, marked instanceof Serializable, constant() == constant(),
                ((Source<String>) bridged).get(), ((TextSource) bridged).get());
        Parent none = null;
        attempt(() -> unboxesAndWidens.apply(null));
        attempt(() -> unbound.apply(null));
        attempt(() -> Objects.isNull((Supplier<String>) none::greet));
        attempt(() -> applyRaw(unbound, "no parent"));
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
