import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Method handles, their combinators, and the lookup of variables. */
public class Handles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static String label = "static";

    static class Base {
        final int fixed = Integer.parseInt("1");
        volatile long count;

        String name() {
            return "base";
        }
    }

    static class Derived extends Base {
        static MethodHandles.Lookup lookup() {
            return MethodHandles.lookup();
        }

        @Override
        String name() {
            return "derived";
        }
    }

    interface Action {
        Object run() throws Throwable;
    }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.getClass().getName());
        }
    }

    private static long minus(long x, long y) {
        return x - y;
    }

    static long noisy(long x) {
        System.out.println("filter " + x);
        return 2 * x;
    }

    public static void main(String[] args) throws Throwable {
        MethodType binary = MethodType.methodType(long.class, long.class, long.class);
        MethodHandle minus = LOOKUP.findStatic(Handles.class, "minus", binary);
        show(() -> minus + " " + binary.wrap() + binary.wrap().erase() + (minus.type() == binary));
        show(() -> (long) minus.invokeExact(5L, 2L));
        show(() -> (long) minus.invokeExact(5, 2));
        show(() -> (double) minus.invoke('a', (Object) 2));
        show(() -> (int) minus.invoke(5, 2));
        show(() -> minus.invoke((Object) "5", 2));
        show(() -> minus.invoke((Object) null, 2));
        show(() -> minus.invokeWithArguments(List.of(1, 2)));
        show(() -> MethodHandles.publicLookup().findStatic(Handles.class, "minus", binary));
        show(() -> LOOKUP.findVirtual(Handles.class, "minus", binary));
        show(() -> LOOKUP.findStatic(Handles.class, "plus", binary));
        MethodType naming = MethodType.methodType(String.class);
        show(() -> LOOKUP.findVirtual(Base.class, "name", naming).invoke(new Derived()));
        show(() -> LOOKUP.findVirtual(Base.class, "name", naming).invoke(null));
        show(() -> LOOKUP.findVirtual(List.class, "toString", naming).bindTo(List.of(1)).invoke());
        show(() -> Derived.lookup().findSpecial(Base.class, "name", naming, Derived.class)
                .invoke(new Derived()));
        show(() -> LOOKUP.findConstructor(ArrayList.class, MethodType.methodType(void.class))
                .invoke());
        show(() -> LOOKUP.unreflect(Arrays.class.getMethod("asList", Object[].class))
                .invoke(1, ""));
        MethodType unary = binary.dropParameterTypes(0, 1);
        LongUnaryOperator fromTen = (LongUnaryOperator) LambdaMetafactory.metafactory(LOOKUP,
                "applyAsLong", unary.changeReturnType(LongUnaryOperator.class), unary, minus, unary)
                .getTarget().invoke(10);
        show(() -> fromTen.andThen(x -> 2 * x).applyAsLong(3) + " " + fromTen.equals(fromTen));
        variables();
        combinators(minus);
    }

    static void variables() throws Throwable {
        Derived it = new Derived();
        LOOKUP.findSetter(Derived.class, "count", long.class).invoke(it, 4);
        VarHandle count = LOOKUP.findVarHandle(Derived.class, "count", long.class);
        show(() -> count.getAndAdd(it, 1) + " " + it.count + count.coordinateTypes());
        show(() -> LOOKUP.findStaticGetter(Handles.class, "label", String.class).invoke());
        show(() -> LOOKUP.findSetter(Base.class, "fixed", int.class));
        show(() -> LOOKUP.findVarHandle(Base.class, "fixed", int.class).getAndSet(it, 2));
        show(() -> LOOKUP.findVarHandle(Base.class, "count", int.class));
        show(() -> LOOKUP.findVarHandle(Handles.class, "label", String.class));
        show(() -> LOOKUP.findVarHandle(String.class, "hash", int.class));
        show(() -> LOOKUP.unreflectVarHandle(Handles.class.getDeclaredField("label")).get());
        show(() -> MethodHandles.privateLookupIn(String.class, LOOKUP));
        show(() -> MethodHandles.arrayElementGetter(int[].class).invoke(new int[] {7}, 0));
    }

    static void combinators(MethodHandle minus) throws Throwable {
        MethodHandle noisy = LOOKUP.unreflect(Handles.class.getDeclaredMethod("noisy", long.class));
        show(() -> MethodHandles.insertArguments(minus, 1, 3).invoke(10));
        show(() -> MethodHandles.dropArguments(minus, 1, String.class).invoke(10, "", 1));
        show(() -> MethodHandles.permuteArguments(minus, minus.type(), 1, 0).invoke(10, 1));
        show(() -> MethodHandles.filterArguments(minus, 0, noisy, noisy).invoke(10, 1));
        show(() -> MethodHandles.filterReturnValue(minus, noisy).invoke(10, 1));
        show(() -> MethodHandles.foldArguments(minus, noisy).invoke(10));
        show(() -> minus.asSpreader(int[].class, 2).invoke(new int[] {3, 1}));
        show(() -> MethodHandles.guardWithTest(MethodHandles.constant(boolean.class, false), minus,
                MethodHandles.empty(minus.type())).invoke(3, 1));
        MethodHandle failing = MethodHandles.throwException(String.class, Error.class);
        MethodHandle message = LOOKUP.unreflect(Throwable.class.getMethod("getMessage"));
        show(() -> MethodHandles.catchException(failing, Error.class, message)
                .invoke(new Error("caught")));
    }
}
