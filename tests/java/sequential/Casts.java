import java.io.Serializable;
import java.util.Objects;

/** Casts, instanceof, stores into arrays, clones and Class. */
public class Casts {
    static class Sheep implements Cloneable {
        long age = 3;
        int[] legs = {4};

        @Override
        public Sheep clone() {
            try {
                return (Sheep) super.clone();
            } catch (CloneNotSupportedException thrown) {
                throw new IllegalStateException(thrown);
            }
        }
    }

    static class Lamb extends Sheep {
        final String name = "lamb".repeat(2);
    }

    static class Goat {
        String tryToClone() {
            try {
                return "cloned " + clone();
            } catch (CloneNotSupportedException thrown) {
                return thrown.toString();
            }
        }
    }

    public static void main(String[] args) {
        Object[] values = {
            null, "text", 1, new Lamb(), new int[0], new int[0][], new String[0], new Lamb[0][],
        };
        for (Object value : values) {
            show(value instanceof Comparable, value instanceof Number, value instanceof Sheep,
                    value instanceof Cloneable, value instanceof Serializable,
                    value instanceof Object[], value instanceof int[], value instanceof long[],
                    value instanceof CharSequence[], value instanceof Cloneable[],
                    value instanceof Sheep[][], Cloneable.class.isInstance(value),
                    Object[].class.isInstance(value));
            attempt(() -> Objects.isNull((Sheep) value));
            attempt(() -> Objects.isNull((Object[]) value));
            attempt(() -> Integer.signum((int) value));
            for (Object[] array : new Object[][] {new Comparable<?>[1], new Object[1][]}) {
                attempt(() -> array[0] = value);
            }
        }
        Lamb lamb = new Lamb();
        Sheep copy = lamb.clone();
        copy.age++;
        copy.legs[0]--;
        show(lamb.age, copy.age, lamb.legs[0], ((Lamb) copy).name, new Goat().tryToClone());
        Class<?>[] types = {Lamb.class, Runnable.class, int.class, long[][].class, Object.class};
        for (Class<?> type : types) {
            show(type, type.getSimpleName(), type.getTypeName(), type.getSuperclass(),
                    type.getComponentType(), type.isInterface(), type.isArray(), type.isPrimitive(),
                    type.isAssignableFrom(Lamb.class), Object.class.isAssignableFrom(type),
                    type.isAssignableFrom(type));
        }
        explain(() -> String.class.cast(1));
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

    static void explain(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }
}
