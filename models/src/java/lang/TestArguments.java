package java.lang;

import basl.model.Machine;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.BaseStream;

/** The rows of a parameterised test, and JUnit's conversions of their values. */
public final class TestArguments {
    private final List<Object> rows = new ArrayList<>();

    public void add(Object row) {
        rows.add(row);
    }

    /** Of what a factory method gives. */
    public void addAll(Object source) {
        if (source instanceof BaseStream<?, ?> stream) {
            addEach(stream.iterator());
        } else if (source instanceof Iterable<?> iterable) {
            addEach(iterable.iterator());
        } else if (source instanceof Iterator<?> iterator) {
            addEach(iterator);
        } else if (source != null && source.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(source); i++) {
                rows.add(Array.get(source, i));
            }
        } else {
            Machine.unsupported("a source of arguments that is no stream, collection or array");
        }
    }

    private void addEach(Iterator<?> iterator) {
        while (iterator.hasNext()) {
            rows.add(iterator.next());
        }
    }

    public int count() {
        if (rows.isEmpty()) {
            Machine.unsupported("a parameterised test without arguments");
        }
        return rows.size();
    }

    public Object get(int row) {
        return rows.get(row);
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
    public static Object convert(Object value, Class<?> type, boolean isPrimitive) {
        if (value == null ? !isPrimitive : type.isInstance(value)) {
            return value;
        }
        Object converted = value instanceof String text ? parse(text, type)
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
