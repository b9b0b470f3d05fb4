import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.function.IntBinaryOperator;

/** Enums with bodies, and the collections made for them. */
public class Enums {
    enum Operation implements IntBinaryOperator {
        PLUS("+") {
            @Override
            public int applyAsInt(int x, int y) {
                return x + y;
            }
        },
        TIMES("*") {
            @Override
            public int applyAsInt(int x, int y) {
                return x * y;
            }

            @Override
            public String toString() {
                return "times";
            }
        };

        final String symbol;

        Operation(String symbol) {
            this.symbol = symbol;
        }
    }

    enum Day { MON, TUE, WED, THU, FRI }

    public static void main(String[] args) {
        for (Operation operation : Operation.values()) {
            show(operation, operation.name(), operation.ordinal(), operation.symbol,
                    operation.applyAsInt(3, 4), operation.compareTo(Operation.TIMES),
                    operation.getDeclaringClass(), operation.getClass().isEnum());
        }
        Day.values()[0] = null;
        show(Day.values()[0], Day.valueOf("WED"), Enum.valueOf(Operation.class, "TIMES"),
                Day.class.getEnumConstants().length, String.class.getEnumConstants() == null);
        explain(() -> Day.valueOf("SUN"));
        explain(() -> Day.valueOf(null));
        Map<Day, Integer> hours = new EnumMap<>(Day.class);
        hours.put(Day.FRI, 4);
        hours.put(Day.MON, 8);
        hours.merge(Day.FRI, 1, Integer::sum);
        show(hours, hours.keySet(), hours.values(), hours.get(Day.TUE), hours.remove(Day.MON));
        EnumSet<Day> middle = EnumSet.range(Day.TUE, Day.THU);
        show(middle, EnumSet.complementOf(middle), EnumSet.allOf(Operation.class),
                middle.containsAll(EnumSet.of(Day.WED)), EnumSet.noneOf(Day.class), middle.size());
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
