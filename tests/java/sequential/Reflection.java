import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Classes found by name, and their members used through reflection. */
public class Reflection {
    volatile int count;
    volatile long total;
    volatile String label;

    static class Account {
        static final Object SHARED = "shared";
        private static double rate = 1.5;
        final char kind;
        private int balance;

        static {
            System.out.println("initialised");
        }

        private Account(int balance) {
            this.balance = balance;
            kind = 'a';
        }

        long add(long amount, String... notes) {
            if (amount < 0) {
                throw new IllegalStateException("negative");
            }
            return balance + amount + notes.length;
        }
    }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (InvocationTargetException e) {
            System.out.println("caused by " + e.getCause());
        } catch (Exception e) {
            System.out.println(e.getClass().getName());
        }
    }

    static Object set(Field field, Object object, Object value) throws IllegalAccessException {
        field.set(object, value);
        return field.get(object);
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = Reflection.class.getClassLoader();
        for (String name : List.of("Reflection$Account", "[[I", "[Ljava.util.List;", "int", "[V",
                "java/util/List", "Nowhere", "")) {
            show(() -> Class.forName(name, false, loader));
        }
        show(() -> Class.forName("Reflection", false, null));
        Class<?> type = Class.forName("Reflection$Account");
        Object account = type.getDeclaredConstructor(int.class).newInstance((short) 7);
        members(type, account);
        show(() -> Number.class.getConstructor().newInstance());
        show(() -> ArrayList.class.getConstructor().newInstance());
        show(() -> Comparable.class.getMethod("compareTo", Object.class).invoke("a", "c"));
        show(() -> String.class.getDeclaredField("value").get("closed"));
        AccessibleObject closed = String.class.getDeclaredField("value");
        show(() -> {
            closed.setAccessible(true);
            return closed;
        });
        arrays();
        updaters();
    }

    static void members(Class<?> type, Object account) throws Exception {
        System.out.println(Arrays.toString(type.getDeclaredFields()));
        Method add = type.getDeclaredMethod("add", long.class, String[].class);
        System.out.println(add);
        show(() -> add.invoke(account, 'a', new String[2]));
        show(() -> add.invoke(account, -1, null));
        show(() -> add.invoke(account, 1.0, null));
        show(() -> add.invoke(account, null, null));
        show(() -> add.invoke("other", 1, null));
        show(() -> add.invoke(null, 1, null));
        show(() -> add.invoke(account));
        Field balance = type.getDeclaredField("balance");
        show(() -> set(balance, account, (byte) -3) + " " + balance.getDouble(account));
        show(() -> set(balance, account, 1L));
        show(() -> balance.getShort(account));
        show(() -> set(type.getDeclaredField("rate"), null, 2));
        Field kind = type.getDeclaredField("kind");
        show(() -> set(kind, account, 'b'));
        kind.setAccessible(true);
        show(() -> set(kind, account, 'b'));
        Field shared = type.getDeclaredField("SHARED");
        shared.setAccessible(true);
        show(() -> set(shared, null, "other"));
        show(() -> type.getDeclaredField("absent"));
    }

    static void arrays() {
        Object grid = Array.newInstance(long.class, 2, 3);
        Array.setInt(Array.get(grid, 1), 2, -5);
        System.out.println(Arrays.deepToString((long[][]) grid));
        show(() -> Array.getFloat(Array.get(grid, 1), 2));
        show(() -> Array.getInt(Array.get(grid, 1), 2));
        show(() -> Array.get(grid, 2));
        show(() -> Array.get("none", 0));
    }

    static void updaters() throws Exception {
        Reflection it = new Reflection();
        Class<Reflection> type = Reflection.class;
        AtomicIntegerFieldUpdater.newUpdater(type, "count").addAndGet(it, 2);
        AtomicLongFieldUpdater.newUpdater(type, "total").decrementAndGet(it);
        AtomicReferenceFieldUpdater.newUpdater(type, String.class, "label").set(it, "set");
        show(() -> AtomicLongFieldUpdater.newUpdater(type, "count"));
        Class<?> unsafeType = Class.forName("sun.misc.Unsafe");
        Field only = unsafeType.getDeclaredField("theUnsafe");
        only.setAccessible(true);
        Object unsafe = only.get(null);
        Object offset = unsafeType.getMethod("objectFieldOffset", Field.class)
                .invoke(unsafe, type.getDeclaredField("count"));
        unsafeType.getMethod("getAndAddInt", Object.class, long.class, int.class)
                .invoke(unsafe, it, offset, 3);
        System.out.println(it.count + " " + it.total + " " + it.label);
    }
}
