import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Runs each method of each model on the real classes, and looks for the outcome in its table. */
public final class Conformance {
    private static final String TRACKED = "m";
    private static final List<String> ELEMENTS = List.of("a", TRACKED, "z", "y");
    private static final List<Integer> NUMBERS = List.of(Integer.MIN_VALUE, -1, 0, 1, 2, 3, 4, 5);
    private static final List<String> STRINGS = List.of("", "a", "b", "ab", "ba", "aab", "\ud83d\ude00");
    private static final Set<String> covered = new HashSet<>();
    private static int calls;

    private Conformance() {}

    public static void main(String[] arguments) throws Exception {
        List<Supplier<Collection<String>>> classes = List.of(
            ArrayList::new, LinkedList::new, Vector::new, Stack::new, CopyOnWriteArrayList::new,
            HashSet::new, LinkedHashSet::new, TreeSet::new, ConcurrentSkipListSet::new,
            ArrayDeque::new, PriorityQueue::new, ConcurrentLinkedQueue::new, LinkedBlockingQueue::new);
        for (Supplier<Collection<String>> empty : classes) {
            for (List<String> elements : sequences(4)) {
                collection(() -> { var made = empty.get(); made.addAll(elements); return made; });
            }
        }
        arrays();
        strings();
        for (Class<?> model : List.of(
                AnyCollection.class, AnyList.class, AnySet.class, AnyQueue.class, AnyArray.class, AnyString.class)) {
            for (Method method : model.getDeclaredMethods()) {
                boolean isModelled = method.getReturnType() == List.class && !method.getName().contains("$");
                if (isModelled && !covered.contains(model + method.getName())) System.out.println("untested: " + method);
            }
        }
        System.out.println(calls > 100_000 ? "done" : "too few calls");
    }

    private static List<List<String>> sequences(int longest) {
        List<List<String>> all = new ArrayList<>(List.of(List.of()));
        for (int i = 0; all.get(i).size() < longest; i++) {
            for (String element : ELEMENTS.subList(0, 3)) {
                List<String> longer = new ArrayList<>(all.get(i));
                longer.add(element);
                all.add(longer);
            }
        }
        return all;
    }

    private static void collection(Supplier<Collection<String>> make) throws Exception {
        common(make, AnyCollection::of);
        if (make.get() instanceof Set) common(make, AnySet::of);
        if (make.get() instanceof Queue) {
            var queue = new Subject<>(() -> (Queue<String>) make.get(), q -> token(q, AnyQueue::of));
            common(make, AnyQueue::of);
            queue.check("element", q -> item(q.element()));
            queue.check("removeHead", q -> item(q.remove()));
            for (String e : ELEMENTS) queue.check("add", q -> q.offer(e), item(e));
            if (!make.get().isEmpty()) {
                queue.check("element", q -> item(q.peek()));
                queue.check("removeHead", q -> item(q.poll()));
            }
        }
        if (make.get() instanceof List) {
            var list = new Subject<>(() -> (List<String>) make.get(), l -> token(l, AnyList::of));
            common(make, AnyList::of);
            for (String e : ELEMENTS) list.check("indexOf", l -> Index.of(l.indexOf(e)), item(e));
            for (int i : NUMBERS) {
                list.check("get", l -> item(l.get(i)), Index.of(i));
                list.check("removeAt", l -> item(l.remove(i)), Index.of(i));
                for (String e : ELEMENTS) {
                    list.check("addAt", l -> { l.add(i, e); return null; }, Index.of(i), item(e));
                    list.check("set", l -> item(l.set(i, e)), Index.of(i), item(e));
                }
            }
        }
    }

    private static void common(Supplier<Collection<String>> make, BiFunction<BigInteger, BigInteger, Enum<?>> of)
            throws Exception {
        var subject = new Subject<>(make, c -> token(c, of));
        subject.check("size", c -> Index.of(c.size()));
        subject.check("isEmpty", Collection::isEmpty);
        subject.check("clear", c -> { c.clear(); return null; });
        for (String e : ELEMENTS) {
            subject.check("contains", c -> c.contains(e), item(e));
            subject.check("add", c -> c.add(e), item(e));
            subject.check("remove", c -> c.remove(e), item(e));
        }
    }

    private static void arrays() throws Exception {
        for (int n : NUMBERS) {
            var made = new Subject<>(() -> new int[1][], holder -> holder[0] == null ? null : AnyArray.of(holder[0].length));
            made.check(AnyArray.class, "create", holder -> { holder[0] = new int[n]; return null; }, Index.of(n));
            if (n < 0) continue;
            var array = new Subject<>(() -> new int[n], a -> AnyArray.of(a.length));
            array.check("length", a -> Index.of(a.length));
            for (int i : NUMBERS) {
                array.check("access", a -> { a[i]++; return null; }, Index.of(i));
                array.check("copyOf", a -> AnyArray.of(Arrays.copyOf(a, i).length), Index.of(i));
            }
        }
    }

    private static void strings() throws Exception {
        for (String text : STRINGS) {
            var string = new Subject<>(() -> text, AnyString::of);
            string.check("length", s -> Index.of(s.length()));
            string.check("isEmpty", String::isEmpty);
            for (String other : STRINGS) {
                string.check("equals_", s -> s.equals(other), AnyString.of(other));
                string.check("startsWith", s -> s.startsWith(other), AnyString.of(other));
                string.check("concat", s -> AnyString.of(s.concat(other)), AnyString.of(other));
            }
            for (int i : NUMBERS) {
                string.check("charAt", s -> { s.charAt(i); return null; }, Index.of(i));
                for (int j : NUMBERS) {
                    string.check("substring", s -> AnyString.of(s.substring(i, j)), Index.of(i), Index.of(j));
                }
            }
        }
    }

    private static Item item(String element) {
        return Item.of(element.equals(TRACKED));
    }

    private static Enum<?> token(Collection<String> c, BiFunction<BigInteger, BigInteger, Enum<?>> of) {
        return of.apply(BigInteger.valueOf(c.size()), BigInteger.valueOf(Collections.frequency(c, TRACKED)));
    }

    private record Subject<T>(Supplier<T> make, Function<T, Enum<?>> token) {
        void check(String name, Function<T, Object> call, Object... arguments) throws Exception {
            check(token.apply(make.get()).getClass(), name, call, arguments);
        }

        void check(Class<?> model, String name, Function<T, Object> call, Object... arguments) throws Exception {
            T object = make.get();
            Enum<?> before = token.apply(object);
            Object result = null;
            RuntimeException thrown = null;
            try {
                result = call.apply(object);
            } catch (RuntimeException exception) {
                thrown = exception;
            }
            calls++;
            covered.add(model + name);
            Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
            for (Object step : (List<?>) model.getMethod(name, types).invoke(before, arguments)) {
                if (part(step, "next") == token.apply(object) && Objects.equals(part(step, "result"), result)
                        && isA(thrown, (String) part(step, "exception"))) return;
            }
            System.out.printf("%s %s.%s%s gave %s, %s%n", object.getClass(), make.get(), name, List.of(arguments), result, thrown);
        }
    }

    private static Object part(Object step, String name)
            throws NoSuchMethodException, IllegalAccessException, InvocationTargetException {
        return step.getClass().getMethod(name).invoke(step);
    }

    private static boolean isA(RuntimeException thrown, String name) {
        if (thrown == null) return name == null;
        for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getSimpleName().equals(name)) return true;
        }
        return false;
    }
}
