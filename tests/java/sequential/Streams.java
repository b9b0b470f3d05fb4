import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sequential streams, collectors and Optional. */
public class Streams {
    record Person(String name, int age, String city) {}

    public static void main(String[] args) {
        List<Person> people = List.of(
                new Person("Ada", 36, "London"), new Person("Alan", 41, "London"),
                new Person("Grace", 85, "New York"), new Person("Edsger", 72, "Austin"));
        show(people.stream().filter(p -> p.age() > 40).map(Person::name).sorted().toList(),
                people.stream().mapToInt(Person::age).average(),
                people.stream().max(Comparator.comparing(Person::age)).map(Person::name),
                people.stream().anyMatch(p -> p.age() < 0),
                people.stream().map(Person::city).distinct().count());
        show(people.stream().collect(Collectors.groupingBy(Person::city, Collectors.counting())),
                people.stream().map(Person::age).collect(Collectors.partitioningBy(a -> a > 50)),
                people.stream().collect(Collectors.toMap(Person::name, Person::age)),
                people.stream().map(Person::name).collect(Collectors.joining(", ", "[", "]")),
                people.stream().map(Person::city).collect(Collectors.toSet()),
                people.stream().map(Person::age).collect(Collectors.toUnmodifiableList()));
        show(IntStream.rangeClosed(1, 5).map(i -> i * i).boxed().collect(Collectors.toList()),
                LongStream.range(1, 15).reduce(1, (x, y) -> x * y),
                DoubleStream.of(0.5, 0.25).sum(), IntStream.of(3, 1, 2).summaryStatistics(),
                Stream.iterate(1, i -> i * 2).skip(2).limit(4).toList(),
                Stream.of("ab", "cd").flatMap(s -> s.chars().boxed()).takeWhile(c -> c < 100)
                        .toList(),
                Arrays.toString(Stream.concat(Stream.of("x"), Stream.of("y"))
                        .toArray(String[]::new)),
                Arrays.toString(IntStream.of(3, 1, 2).sorted().toArray()));
        show(Stream.of(1, 2, 3).peek(i -> show("peek", i)).filter(i -> i > 1).findFirst());
        Stream<Integer> used = Stream.of(1);
        used.forEach(System.out::println);
        explain(used::count);
        Optional<String> none = Optional.empty();
        show(none.orElse("else"), none.or(() -> Optional.of("or")).filter(s -> !s.isEmpty()),
                Optional.ofNullable(null).isPresent(), OptionalInt.of(1));
        explain(none::get);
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
