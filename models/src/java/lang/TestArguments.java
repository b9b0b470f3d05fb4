package java.lang;

import basl.model.Machine;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs a parameterised test for each of its rows, and converts their values as JUnit does. */
public abstract class TestArguments implements Consumer<Object> {
    private Object row;
    private boolean hasRun;
    /** The last comes first. */
    private List<AutoCloseable> open;

    /** One invocation. The linker writes it. */
    public abstract void evaluate();

    @Override
    public final void accept(Object next) {
        row = next;
        hasRun = true;
        evaluate();
    }

    public final Object row() {
        return row;
    }

    /** JUnit 5 takes a row from what a factory method gives only when its turn has come. */
    public final void acceptAll(Object source) {
        if (source instanceof Stream<?> stream) {
            try (stream) {
                stream.sequential().forEach(this);
            }
        } else if (source instanceof IntStream stream) {
            acceptAll(stream.boxed());
        } else if (source instanceof LongStream stream) {
            acceptAll(stream.boxed());
        } else if (source instanceof DoubleStream stream) {
            acceptAll(stream.boxed());
        } else if (source instanceof Iterable<?> iterable) {
            iterable.spliterator().forEachRemaining(this);
        } else if (source instanceof Iterator<?> iterator) {
            iterator.forEachRemaining(this);
        } else if (source != null && source.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(source); i++) {
                accept(Array.get(source, i));
            }
        } else {
            Machine.unsupported("a source of arguments that is no stream, collection or array");
        }
    }

    /** JUnit 4 takes them all at once. */
    public static Object collect(Object source) {
        if (source instanceof Iterable<?> iterable) {
            List<Object> rows = new ArrayList<>();
            for (Object each : iterable) {
                rows.add(each);
            }
            return rows.toArray();
        }
        if (!(source instanceof Object[])) {
            Machine.unsupported("a source of arguments that is no collection or array of objects");
        }
        return ((Object[]) source).clone();
    }

    public final void end() {
        if (!hasRun) {
            Machine.unsupported("a parameterised test without arguments");
        }
    }

    /** Versions of JUnit differ on a value that is named, or that no parameter takes. */
    public final void closeLater(Object[] values, Object[] arguments) {
        for (int i = 0; i < values.length; i++) {
            Object argument = i < arguments.length ? arguments[i] : null;
            if (argument == values[i] && argument instanceof AutoCloseable closeable) {
                open = open == null ? new ArrayList<>() : open;
                open.add(0, closeable);
            } else if (argument instanceof AutoCloseable || values[i] instanceof AutoCloseable) {
                Machine.unsupported("an AutoCloseable argument that is named or left over");
            }
        }
    }

    public final void close() throws Exception {
        while (open != null && !open.isEmpty()) {
            open.remove(0).close();
        }
    }

    public static void requireLength(Object[] row, int length) {
        if (row.length != length) {
            Machine.unsupported("a row with more or fewer arguments than the test takes");
        }
    }

    /** Of the argument that is all of an invocation's name. */
    public static void requireName(Object[] row, int position) {
        if (position < row.length && row[position] instanceof String text && text.isBlank()) {
            Machine.unsupported("an invocation whose display name may be blank");
        }
    }

    /** JUnit 5 takes an array of arrays for one argument. */
    public static Object[] spread(Object row, boolean keepsMatrices) {
        boolean isMatrix = keepsMatrices && row instanceof Object[]
                && row.getClass().getComponentType().isArray();
        return row instanceof Object[] values && !isMatrix ? values : new Object[] {row};
    }

    public static Object column(Object[] row, int position) {
        if (position >= row.length) {
            Machine.unsupported("a parameter of a test that no argument fills");
        }
        return row[position];
    }

    /** A primitive type is given by its box. */
    public static Object convert(Object value, Class<?> type, boolean isPrimitive,
            boolean parses) {
        if (value == null ? !isPrimitive : type.isInstance(value)) {
            return value;
        }
        Object converted = parses && value instanceof String text ? parse(text, type)
                : isPrimitive ? widen(value, type) : null;
        if (converted == null) {
            Machine.unsupported("an argument of a test that needs a conversion");
        }
        return converted;
    }

    private static int rank(Class<?> type) {
        Class<?>[] numbers =
            {Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class};
        int rank = numbers.length - 1;
        while (rank >= 0 && numbers[rank] != type) {
            rank--;
        }
        return rank;
    }

    private static Object widen(Object value, Class<?> type) {
        Object number = value instanceof Character letter ? (Object) (int) letter : value;
        int rank = number == null ? -1 : rank(number.getClass());
        if (rank < 0 || rank > rank(type)) {
            return null;
        }
        Number given = (Number) number;
        return switch (rank(type)) {
            case 1 -> (Object) given.shortValue();
            case 2 -> (Object) given.intValue();
            case 3 -> (Object) given.longValue();
            case 4 -> (Object) given.floatValue();
            default -> (Object) given.doubleValue();
        };
    }

    private static Object parse(String text, Class<?> type) {
        String digits = rank(type) < 0 ? text : text.replace("_", "");
        return switch (rank(type)) {
            case 0 -> (Object) Byte.decode(digits);
            case 1 -> (Object) Short.decode(digits);
            case 2 -> (Object) Integer.decode(digits);
            case 3 -> (Object) Long.decode(digits);
            case 4 -> (Object) Float.valueOf(digits);
            case 5 -> (Object) Double.valueOf(digits);
            default -> parseOther(text, type);
        };
    }

    private static Object parseOther(String text, Class<?> type) {
        if (type == Boolean.class) {
            boolean isTrue = text.equalsIgnoreCase("true");
            return isTrue || text.equalsIgnoreCase("false") ? isTrue : null;
        } else if (type == Character.class) {
            return text.length() == 1 ? text.charAt(0) : null;
        } else if (type == BigDecimal.class) {
            return new BigDecimal(text);
        } else if (type == BigInteger.class) {
            return new BigInteger(text);
        } else if (type == Duration.class) {
            return Duration.parse(text);
        } else if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(text)) {
                    return constant;
                }
            }
        }
        return null;
    }
}
